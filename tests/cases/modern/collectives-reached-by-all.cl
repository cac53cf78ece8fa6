// Correct: the condition depends on each work-item's data, but holds for all.
kernel void total(global const int *in, global int *out) {
    int me = get_global_id(0), sum = 0;
    for (int round = 0; round < 3 + (in[me] < 0); round++) sum += work_group_scan_inclusive_add(in[me]) - work_group_broadcast(me, 1);
    out[me] = sum;
}
//! kernel total
//! driver intel
//! options -cl-std=CL2.0
//! global 32
//! local 16
//! arg buffer int 32 iota
//! arg buffer int 32 zero
