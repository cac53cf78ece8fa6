// A loop that is made of a goto ends in different rounds for different work-items.
//! kernel k
//! global 8
//! local 8
//! arg buffer int 8 values=2,3
//! arg buffer int 8 zero
kernel void k(global const int *rounds, global int *out) {
    int l = get_local_id(0), done = 0;
again:
    if (done == rounds[l]) goto end;
    barrier(CLK_LOCAL_MEM_FENCE); // expect: barrier-divergence
    done++;
    goto again;
end:
    out[l] = done;
}
