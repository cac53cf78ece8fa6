//? barrier(CLK_LOCAL_MEM_FENCE); /* drained */ => ;: RACE_FREE
//? CLK_LOCAL_MEM_FENCE => CLK_GLOBAL_MEM_FENCE: RACE_FREE
//? else ta[y][x] = 0; => ;: INITIALISED
//? float sum = 0; => float sum = 0; if (row >= n) return;: CONVERGENT
//? k < 16 => k <= 16: IN_BOUNDS
//! kernel product
//! global 1008 1008
//! local 16 16
//! arg buffer float 1000000 uninit
//! arg buffer float 1000000 iota
//! arg buffer float 1000000 iota
//! arg int 1000
kernel void product(global float *c, global const float *a, global const float *b, int n) {
    local float ta[16][17], tb[16][17];
    int x = get_local_id(0), y = get_local_id(1), col = get_group_id(0) * 16 + x, row = get_group_id(1) * 16 + y;
    float sum = 0;
    for (int t = 0; t < (n + 15) / 16; t++) {
        if (row < n && 16 * t + x < n) ta[y][x] = a[row * n + 16 * t + x];
        else ta[y][x] = 0;
        tb[y][x] = col < n && 16 * t + y < n ? b[(16 * t + y) * n + col] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++) sum += ta[y][k] * tb[k][x];
        barrier(CLK_LOCAL_MEM_FENCE); /* drained */
    }
    if (row < n && col < n) c[row * n + col] = sum;
}
