// Two ways out of the switch lead to the start of `tile`, which then is two operands of one instruction.
//! kernel k
//! driver intel
//! global 8
//! local 8
//! arg int 1
//! arg buffer int 8 zero
kernel void k(int n, global int *out) {
    local int tile[8];
    int me = get_local_id(0), sum = 0;
    tile[me] = me + 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    int steps = me;
    switch (n) {
    case 0: steps = 0;
    case 1: sum++;
    case 2: break;
    default: steps = 0;
    }
    local int *at = tile;
    for (int i = 0; i < steps; i++) at++;
    out[me] = sum + *at;
}
