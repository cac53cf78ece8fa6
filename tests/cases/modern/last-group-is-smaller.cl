// The smaller last group reads local memory that only a full one would have written.
//! driver intel
//! kernel flip
//! global 20
//! local 8
//! options -cl-std=CL3.0
//! arg buffer int 20 iota
__kernel void flip(__global int *data) {
    __local int stage[8];
    size_t lane = get_local_id(0);
    stage[lane] = data[get_global_id(0)];
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = stage[get_enqueued_local_size(0) - 1 - lane];  // expect: uninitialized-read
}
