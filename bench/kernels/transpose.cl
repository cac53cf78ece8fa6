// Transpose through a padded tile, of a matrix whose sides are not multiples of the tile's.
// Small: 4096=256 768=64 12515400=60000 4090=250 3060=240
//! kernel transpose
//! global 4096 768
//! local 32 8
//! arg buffer float 12515400 uninit
//! arg buffer float 12515400 random=100
//! arg int 4090
//! arg int 3060
__kernel void transpose(__global float *out, __global const float *in, int width, int height) {
    __local float tile[32][33];
    int x = get_local_id(0), left = get_group_id(0) * 32, top = get_group_id(1) * 32;
    for (int y = get_local_id(1); y < 32; y += 8)
        tile[y][x] = left + x < width && top + y < height ? in[(top + y) * width + left + x] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int y = get_local_id(1); y < 32; y += 8)
        if (top + x < height && left + y < width) out[(left + y) * height + top + x] = tile[x][y];
}
