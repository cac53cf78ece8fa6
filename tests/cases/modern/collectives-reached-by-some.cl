// Only the work-items that have data take part in the work-group's sum.
kernel void total(global const int *in, global int *out, int count) {
    int me = get_global_id(0);
    if (me >= count) return;
    out[me] = work_group_reduce_add(in[me]); // expect: barrier-divergence
}
//! kernel total
//! driver intel
//! options -cl-std=CL2.0
//! global 32
//! local 16
//! arg buffer int 32 iota
//! arg buffer int 32 zero
//! arg int 21
