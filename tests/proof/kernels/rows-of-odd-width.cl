//? x >= width => x > width: RACE_FREE
//? y * width => y * (width - 1): RACE_FREE
//? min(x + 1, width - 1) => min(x + 1, width): IN_BOUNDS
//! kernel rows
//! global 1008 784
//! local 16 16
//! arg buffer uchar 777000 uninit
//! arg buffer uchar 777000 iota
//! arg int 1000
//! arg int 777
kernel void rows(global uchar *out, global const uchar *in, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1), sum = 0;
    bool outside = x >= width || y >= height;
    if (outside) return;
    for (int dy = -2; dy <= 2; dy++) sum += in[mad24(clamp(y + dy, 0, height - 1), width, min(x + 1, width - 1))];
    out[y * width + x] = sum;
}
