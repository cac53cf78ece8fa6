// The value is set only for even work-items, and each kind of use is a finding.
kernel void uses(global int *out, global int *count) {
    local int tile[8];
    int me = get_local_id(0), value;
    if (me % 2 == 0) value = 1;
    global int *mine = out + 8 * me;
    if (value > 0) mine[0] = 1; // expect: uninitialized-use
    switch (value) { case 5: mine[1] = 1; } // expect: uninitialized-use
    mine[value & 1] = 2; // expect: uninitialized-use
    atomic_add(count, value); // expect: uninitialized-use
    mine[2] = value > 0 ? 3 : 4; // expect: uninitialized-use
    mine[3] = me % 2 == 0 && value > 0;
    mine[4] = me % 2 ? 0 : value > 0 ? value : -value;
    tile[me] = value + 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    mine[5] = tile[me & 6];
    mine[6] = tile[me | 1]; // expect: uninitialized-use
    for (int round = 0; round < 2; round++) {
        int fresh;
        if (!round) fresh = me;
        mine[7] = fresh; // expect: uninitialized-use
    }
    value = 3;
    mine[7] = value;
}
//! kernel uses
//! global 8
//! local 8
//! arg buffer int 64 zero
//! arg buffer int 1 zero
