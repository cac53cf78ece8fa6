// Each work-item meets the last barrier once, but in another round. No other jump back makes a round that counts.
kernel void rounds(global int *out) {
    int me = get_local_id(0), round = 0, tries = 0;
    if (me & 2) goto aside;
back:
    barrier(CLK_LOCAL_MEM_FENCE);
retry:
    if (++tries < me) goto retry;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (++round < 3) goto retry;
    round = 0;
repair:
    if (tries % 4) goto mend;
    barrier(CLK_LOCAL_MEM_FENCE);
    goto again;
mend:
    tries++;
    goto repair;
again:
    if ((me & 1) == round) barrier(CLK_LOCAL_MEM_FENCE); // expect: barrier-divergence
    if (++round < 2) goto again;
    out[me] = tries;
    return;
aside:
    tries = 1;
    goto back;
}
//! kernel rounds
//! global 8
//! local 8
//! arg buffer int 8 zero
