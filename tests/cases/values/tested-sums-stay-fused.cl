// Correct: each product is fused with its sum as in the original, though both are tested.
kernel void fused(global const int *seeds, global float *out) {
    int me = get_global_id(0);
    float a = seeds[me] / 7.0f, b = 1 / (a + 3), c = -a * b;
    float4 v = (float4)(a, b, c, 1);
    out[6 * me] = a * b + c;
    out[6 * me + 1] = -c - (float)(a * b);
    out[6 * me + 2] = -(a * b) - c;
    out[6 * me + 3] = c;
    out[6 * me + 3] += a * b;
    out[6 * me + 4] = (v * b + c).x;
    out[6 * me + 5] = (v * (me > 3) - a * b).y + (me, a * b);
}
//! kernel fused
//! clsan --check=non-finite-result,integer-overflow,conversion-overflow
//! global 64
//! arg buffer int 64 random=1000
//! arg buffer float 384 zero
