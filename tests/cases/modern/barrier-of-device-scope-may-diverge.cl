// Correct. In the state machine the barrier keeps its scope, by way of fences.
//! driver pocl7
//! kernel k
//! options -cl-std=CL3.0
//! global 8
//! local 8
//! arg buffer int 8 values=1
//! arg buffer int 8 zero
//! arg buffer int 8 zero
kernel void k(global const int *yes, global int *between, global int *out) {
    int l = get_local_id(0);
    between[l] = l;
    if (yes[l]) work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    out[l] = between[7 - l];
}
