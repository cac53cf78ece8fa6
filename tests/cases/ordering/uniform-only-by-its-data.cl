// Correct: every condition around a barrier is read per work-item, but all of a group read the same.
//! kernel sums
//! global 64
//! local 16
//! arg buffer int 64 iota
//! arg buffer int 64 values=3
int group_sum(__local int *stage, int value) {
    int lane = get_local_id(0);
    stage[lane] = value;
    for (int step = 8; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane >= step) continue;
        stage[lane] += stage[lane + step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = stage[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return sum;
}
__kernel void sums(__global int *data, __global const int *rounds) {
    __local int stage[16];
    int i = get_global_id(0), history[4] = {0};
    if (rounds[i] == 0) return;
#pragma unroll 2
    for (int k = 0; k < rounds[i]; k++) {
        int sum = group_sum(stage, data[i] + k);
        switch (k) {
        case 1: history[k] = sum + group_sum(stage, 1); break;
        default: history[k] = sum;
        }
    }
    while (group_sum(stage, history[3]++) < 32) data[i]++;
    data[i] += history[0] + history[1] + history[2];
}
