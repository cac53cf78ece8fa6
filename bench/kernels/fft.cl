// One radix-2 pass of a Stockham FFT.
// Small: 4194304=32768 16777216=131072
//! kernel fft
//! global 4194304
//! local 256
//! arg buffer float 16777216 zero
//! arg buffer float 16777216 random=100
//! arg int 64
__kernel void fft(__global float2 *out, __global const float2 *in, int span) {
    int i = get_global_id(0), k = i & (span - 1), j = ((i - k) << 1) + k;
    float2 a = in[i], b = in[i + get_global_size(0)], turned;
    float angle = -3.14159265f * k / span, c = cos(angle), s = sin(angle);
    turned.x = b.x * c - b.y * s;
    turned.y = b.x * s + b.y * c;
    out[j] = a + turned;
    out[j + span] = a - turned;
}
