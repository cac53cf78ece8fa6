// Each work-item leaves the loop after as many rounds as its data says.
//! kernel rounds
//! global 8
//! local 8
//! arg buffer int 8 values=2,2,3,2
__kernel void rounds(__global int *count) {
    int lane = get_local_id(0), done = 0;
    do {
        barrier(CLK_LOCAL_MEM_FENCE);  // expect: barrier-divergence
    } while (++done < count[lane]);
    count[lane] = done;
}
