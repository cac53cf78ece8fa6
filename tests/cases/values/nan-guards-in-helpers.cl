// A test of a result counts wherever it is: in a helper that is given the result, or in every caller.
bool is_bad(float x) { return isnan(x) || isinf(x); }
float or_zero(float x) { return is_bad(x) ? 0 : x; }
float unless_nan(float x) { return x != x ? 0 : x; }
float ratio(float a, float b) { return a / b; }
float inverse(float a) { return 1 / a; } // expect: non-finite-result

kernel void guarded(global const float *v, global float *out) {
    float share = v[0] / v[0];
    out[0] = is_bad(share) ? 0 : share;
    out[1] = or_zero(log(v[0])) + 1;
    out[2] = unless_nan(1 / v[0]); // expect: non-finite-result
    out[3] = or_zero(ratio(v[0], v[0]));
    out[4] = or_zero(inverse(v[0])) + inverse(v[0]);

    // One look at the end of a chain must still name the operation in it.
    float big = v[0] + 1e30f;
    out[5] = sqrt(
        big * big // expect: non-finite-result
    ) * 2 + 1;
    out[6] = 1 / (
        big / 1e-30f // expect: non-finite-result
    );
    out[7] = ((float3)(1, 2, 3) * (
        big / 1e-30f // expect: non-finite-result
    ) + 1).x;
    out[7] = ((float8)(1, 1, 1, 1, 1, big, 1, 1) * big).s5; // expect: non-finite-result

    global half *halves = (global half *)(out + 8);
    vstore_half(v[0] + 65519, 0, halves);
    vstore_half(v[0] + 65520, 1, halves); // expect: non-finite-result
    vstore_half_rtz(big, 2, halves);
    vstore_half_rtn(big, 3, halves);
    vstore_half2_rtp((float2)(1, v[0] + 65505), 2, halves); // expect: non-finite-result
    vstore_half(INFINITY + v[0], 6, halves);
}
//! kernel guarded
//! clsan --check=non-finite-result
//! global 1
//! arg buffer float 1 zero
//! arg buffer float 12 zero
