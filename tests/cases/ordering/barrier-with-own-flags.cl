// The flags of a barrier must be the same for the whole group.
kernel void flags(global int *out) {
    int me = get_local_id(0);
    barrier(me ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE); // expect: barrier-divergence
    out[me] = me;
}
//! kernel flags
//! global 8
//! local 8
//! arg buffer int 8 zero
