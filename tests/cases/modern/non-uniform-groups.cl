// Correct: the last group is smaller in both dimensions, and each work-item reads a neighbour that exists.
//! driver intel
//! kernel flip
//! global 10 7
//! local 4 4
//! options -cl-std=CL3.0
//! arg buffer int 70 iota
__kernel void flip(__global int *data) {
    __local int stage[16];
    size_t count = get_local_size(0) * get_local_size(1), lane = get_local_linear_id();
    stage[lane] = data[get_global_linear_id()];
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_linear_id()] = stage[count - 1 - lane];
}
