// Correct: a sub-group's barrier orders what its own work-items exchange, and collectives pass through.
//! driver intel
//! kernel swap
//! global 128
//! local 64
//! options -cl-std=CL3.0
//! arg buffer int 128 iota
__kernel void swap(__global int *data) {
    __local int stage[64];
    int lane = get_local_id(0), i = get_global_id(0);
    stage[lane] = data[i];
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    int value = stage[lane ^ 1];
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    stage[lane] = value;
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    data[i] = stage[63 - lane] + sub_group_broadcast(value, 0) * 0 + work_group_reduce_add(value);
}
