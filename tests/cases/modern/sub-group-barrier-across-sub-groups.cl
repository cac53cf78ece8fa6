// The exchange reaches into another sub-group, which a sub-group's barrier does not order.
//! driver intel
//! kernel swap
//! global 256
//! local 256
//! options -cl-std=CL3.0
//! arg buffer int 256 iota
__kernel void swap(__global int *data) {
    __local int stage[256];
    int lane = get_local_id(0);
    stage[lane] = data[lane];        // expect: data-race
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    data[lane] = stage[255 - lane];  // expect: data-race
}
