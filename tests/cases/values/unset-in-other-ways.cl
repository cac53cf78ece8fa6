// A value is unset though its declaration looks complete, or it is no number.
typedef struct { int count; global int *to; } cursor;
int sign_of(int value) { if (value > 0) return 1; if (value < 0) return -1; }
kernel void ways(global int *out, int zero) {
    local int tile[1];
    int sum = sum + 1;
    out[0] = sum; // expect: uninitialized-use
    switch (zero) {
    case 1: ; int late = 4;
    case 0: out[1] = late; // expect: uninitialized-use
    }
    out[2] = sign_of(zero + 1);
    out[3] = sign_of(zero); // expect: uninitialized-use
    for (int pair[2], k = 0; k < 1; k++) out[4] = pair[zero]; // expect: uninitialized-use
    global int *maybe, *copy, *none = 0;
    if (zero) maybe = out;
    copy = zero ? 0 : maybe;
    if (copy) out[5] = 1; // expect: uninitialized-use
    copy = zero ? maybe : none;
    if (!copy) out[5] = 2;
    cursor at;
    at.count = 1;
    at.to[zero] = at.count; // expect: uninitialized-use
    barrier(CLK_GLOBAL_MEM_FENCE);
    event_t done;
    done = async_work_group_copy(tile, out, 1, done); // expect: uninitialized-use
    wait_group_events(1, &done);
}
//! kernel ways
//! global 1
//! local 1
//! arg buffer int 6 zero
//! arg int 0
