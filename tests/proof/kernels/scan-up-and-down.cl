//? lane < d => lane <= d: IN_BOUNDS
//? barrier(CLK_LOCAL_MEM_FENCE); /* done */ => ;: RACE_FREE
//! kernel scan
//! global 4096
//! local 128
//! arg buffer int 8192 iota
//! arg local 1052
#define PADDED(i) ((i) + ((i) >> 5))
kernel void scan(global int *data, local int *s) {
    int lane = get_local_id(0), n = 2 * get_local_size(0), offset = 1;
    data += get_group_id(0) * n;
    s[PADDED(lane)] = data[lane];
    s[PADDED(lane + n / 2)] = data[lane + n / 2];
    for (int d = n >> 1; d > 0; d >>= 1, offset *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < d) s[PADDED(offset * (2 * lane + 2) - 1)] += s[PADDED(offset * (2 * lane + 1) - 1)];
    }
    if (lane == 0) s[PADDED(n - 1)] = 0;
    for (int d = 1; d < n; d *= 2) {
        offset >>= 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < d) {
            int low = PADDED(offset * (2 * lane + 1) - 1), high = PADDED(offset * (2 * lane + 2) - 1), kept = s[low];
            s[low] = s[high];
            s[high] += kept;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE); /* done */
    data[lane] = s[PADDED(lane)];
    data[lane + n / 2] = s[PADDED(lane + n / 2)];
}
