// Correct: a sorting network behind a return that no work-item takes, and two calls in one declaration.
//! kernel sort
//! global 32
//! local 16
//! arg buffer int 32 random=1000
int exchange(__local int *stage, int value, int with) {
    stage[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = stage[get_local_id(0) ^ with];
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}
__kernel void sort(__global int *keys) {
    __local int stage[16];
    int lane = get_local_id(0), key = keys[get_global_id(0)];
    if (key < 0) return;
    for (int run = 2; run <= 16; run *= 2) {
        for (int gap = run / 2; gap > 0; gap /= 2) {
            int other = exchange(stage, key, gap);
            key = !(lane & run) == !(lane & gap) ? min(key, other) : max(key, other);
        }
    }
    int there = exchange(stage, key, 1), back = exchange(stage, there, 1);
    keys[get_global_id(0)] = back;
}
