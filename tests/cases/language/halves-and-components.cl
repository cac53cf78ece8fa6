// Correct: half loads and stores, nested and scattered swizzles, subscripts of vectors, and second results.
//! kernel mix_up
//! global 4
//! arg buffer ushort 64 values=15360,16384,16896
//! arg buffer float 64 iota
//! arg buffer int 16 zero
//! arg buffer float 16 iota
__kernel void mix_up(__global half *halves, __global float16 *wide, __global int4 *counts, __global float3 *points) {
    size_t i = get_global_id(0);
    float3 three = vloada_half3(4 * i, halves);
    vstore_half_rte(three.x + vload_half(16 * i + 4, halves), 16 * i + 5, halves);
    vstore_half4(wide[i].s048c, 4 * i + 2, halves);
    wide[i].hi.even.xz = three.yz;
    wide[i].s1 += 2.0f;
    wide[i].lo.lo.w = frexp(wide[i].sf, (__global int *)counts + 4 * i);
    counts[i].yw <<= (int2)(1, 2);
    counts[i][i % 2 + 1]++;
    float whole;
    points[i].zyx = three + fract(wide[i].s2, &whole) + whole;
    points[i] *= 2.0f;
}
