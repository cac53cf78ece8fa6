// Correct. Intel's extension has sub-group barriers in OpenCL C 1.2 too.
//! driver intel
//! kernel k
//! global 64
//! local 64
//! arg buffer int 64 zero
kernel void k(global int *out) {
    local int t[64];
    int i = get_local_id(0);
    t[i] = i;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = t[i ^ 1];
}
