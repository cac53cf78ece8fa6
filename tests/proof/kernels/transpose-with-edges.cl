//? top + y + i < height) tile => top + y + i < height - 1) tile: INITIALISED
//? [33] => [31]: RACE_FREE
//! kernel transpose
//! global 1024 200
//! local 32 8
//! arg buffer float 777000 uninit
//! arg buffer float 777000 iota
//! arg int 1000
//! arg int 777
kernel void transpose(global float *out, global const float *in, int width, int height) {
    local float tile[32][33];
    int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 32, top = get_group_id(1) * 32;
    for (int i = 0; i < 32; i += 8)
        if (left + x < width && top + y + i < height) tile[y + i][x] = in[(top + y + i) * width + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < 32; i += 8)
        if (top + x < height && left + y + i < width) out[(left + y + i) * height + top + x] = tile[x][y + i];
}
