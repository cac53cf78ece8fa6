// Divisors that come close: zeros that are guarded or floating-point, and values whose low bits alone are zero.
//! kernel divide
//! clsan --check=division-by-zero
//! global 4
//! arg buffer int 4 values=3,0,-2,1
//! arg buffer int 16 iota
//! arg long 4294967296
kernel void divide(global const int *divisors, global int4 *out, long wide) {
    int i = get_global_id(0), d = divisors[i];
    int4 v = out[i] + 100;
    v.x = d ? v.x / d : 0;
    v.y += d && v.y % d;
    v.z %= wide;
    uchar narrow = 200;
    narrow /= 256 << i;
    int once = 1;
    v.w /= once++;
    v /= select((int4)(d, 1, 2, d), (int4)1, (int4)(d, 1, 2, d) == 0);
    float f = 1;
    f /= d;
    float4 g = (float4)1 / d;
    g /= d;
    out[i] = v + (int4)(narrow, once, isinf(f) + isinf(g.x), isinf(1.0f / d));
}
