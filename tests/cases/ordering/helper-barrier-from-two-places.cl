// Both halves of the group wait in the same helper, but came there by different calls.
//! kernel split
//! global 16
//! local 16
//! arg buffer int 16 zero
int wait_for_all(int value) {
    barrier(CLK_LOCAL_MEM_FENCE);  // expect: barrier-divergence
    return value;
}
__kernel void split(__global int *out) {
    int lane = get_local_id(0);
    if (lane < 8) out[lane] = wait_for_all(1);
    else out[lane] = wait_for_all(2);
}
