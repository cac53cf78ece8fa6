// The number of rounds comes from memory, so the twin is a state machine. Its inner loops must keep one entry each.
kernel void k(global const int *rounds, global int *out) {
    local int tile[9];
    int me = get_local_id(0), sum = 0;
    if (!me) tile[8] = 0;
    for (int round = 0; round < rounds[me]; round++) {
        tile[me] = round + me;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < 2; i++) {
            if (i || me >= rounds[8]) continue;
            uint at = me ^ 1, tries = 0;
        again:
            if (tries++ == 1) at++;
            if (tries < 2) goto again;
            sum += tile[at];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sum;
}
//! kernel k
//! global 16
//! local 8
//! arg buffer int 9 values=3
//! arg buffer int 16 zero
