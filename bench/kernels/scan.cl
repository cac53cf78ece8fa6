// Work-efficient prefix sums of blocks, up and down a tree in padded local memory.
// Small: 4194304=16384 8388608=32768 32768=128
//! kernel scan
//! global 4194304
//! local 128
//! arg buffer int 8388608 zero
//! arg buffer int 32768 zero
//! arg buffer int 8388608 random=100
#define PADDED(i) ((i) + ((i) >> 5))
__kernel void scan(__global int *out, __global int *totals, __global const int *in) {
    __local int tree[PADDED(256)];
    int lane = get_local_id(0), first = get_group_id(0) * 256, gap = 1;
    tree[PADDED(lane)] = in[first + lane];
    tree[PADDED(lane + 128)] = in[first + lane + 128];
    for (int pairs = 128; pairs > 0; pairs >>= 1, gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < pairs) tree[PADDED(gap * (2 * lane + 2) - 1)] += tree[PADDED(gap * (2 * lane + 1) - 1)];
    }
    if (lane == 0) {
        totals[get_group_id(0)] = tree[PADDED(255)];
        tree[PADDED(255)] = 0;
    }
    for (int pairs = 1; pairs <= 128; pairs *= 2) {
        gap >>= 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < pairs) {
            int low = PADDED(gap * (2 * lane + 1) - 1), high = PADDED(gap * (2 * lane + 2) - 1), kept = tree[low];
            tree[low] = tree[high];
            tree[high] += kept;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[first + lane] = tree[PADDED(lane)];
    out[first + lane + 128] = tree[PADDED(lane + 128)];
}
