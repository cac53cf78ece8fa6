//? i < 18 * 18 => i < 18 * 18 - 1: INITIALISED
//? dx < 3 => dx < 4: IN_BOUNDS
//! kernel halo
//! global 512 512
//! local 16 16
//! arg buffer float 262144 uninit
//! arg buffer float 262144 iota
//! arg int 512
kernel void halo(global float *out, global const float *in, int n) {
    local float tile[18][18];
    int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 16 - 1, top = get_group_id(1) * 16 - 1;
    for (int i = y * 16 + x; i < 18 * 18; i += 256)
        tile[i / 18][i % 18] = in[clamp(top + i / 18, 0, n - 1) * n + clamp(left + i % 18, 0, n - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int dy = 0; dy < 3; dy++)
        for (int dx = 0; dx < 3; dx++) sum += tile[y + dy][x + dx];
    out[get_global_id(1) * n + get_global_id(0)] = sum;
}
