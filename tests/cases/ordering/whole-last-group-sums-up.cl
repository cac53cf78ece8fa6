// Correct in practice: all of a group write, its leader takes the ticket, and all of the last group read.
//! kernel total
//! global 128
//! local 16
//! arg buffer int 128 zero
//! arg buffer uint 1 zero
//! arg buffer int 16 zero
__kernel void total(volatile __global int *partial, __global uint *done, __global int *out) {
    __local int is_last;
    int lane = get_local_id(0), groups = get_num_groups(0), sum = 0;
    partial[get_global_id(0)] = get_global_id(0);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane == 0) is_last = atomic_inc(done) == groups - 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!is_last) return;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    for (int k = 0; k < groups; k++) sum += partial[16 * k + 15 - lane];
    out[lane] = sum;
}
