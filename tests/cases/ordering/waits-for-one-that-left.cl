// The first work-item leaves without setting the flag that the others wait for. The launch must still end.
//! kernel stuck
//! global 2
//! local 2
//! arg buffer int 1 zero
__kernel void stuck(__global int *flag) {
    if (get_local_id(0) == 0) return;
    while (atomic_or(flag, 0) == 0)
        barrier(CLK_GLOBAL_MEM_FENCE);  // expect: barrier-divergence
}
