// A whole sub-group may take a branch of its own, but half of one may not.
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
kernel void total(global int *out) {
    int me = get_global_id(0);
    if (get_sub_group_id() == 0) out[me] = sub_group_reduce_add(me);
    if (me & 1) out[me] = sub_group_reduce_max(me); // expect: barrier-divergence
    if (me & 1) sub_group_barrier(CLK_GLOBAL_MEM_FENCE); // expect: barrier-divergence
}
//! kernel total
//! driver intel
//! options -cl-std=CL2.0
//! global 64
//! local 64
//! arg buffer int 64 zero
