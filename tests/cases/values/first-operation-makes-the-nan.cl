// Only the operation that makes a NaN or an infinity is named, and not those that pass it on.
kernel void spread(global const float *v, global float *out) {
    float root = sqrt(v[0] - 2); // expect: non-finite-result
    out[0] = root * 2 + v[1];
    float max = 1e30f, huge = v[1] * max;
    float4 all = (float4)(1, huge, 3, 4) * huge + 1; // expect: non-finite-result
    out[1] = all.y + 1;
    out[2] = all.y - all.y; // expect: non-finite-result
    out[3] = normalize((float2)(all.y - 1, root)).y;
    out[4] /= v[0] - 1; // expect: non-finite-result
    out[5] = v[0] > 0 ? INFINITY : 1.0f / 0.0f;
    float meant = log(v[0] - 1);
    out[6] = isinf(meant) ? 0 : meant;
    float untested = acos(v[0] + 1); // expect: non-finite-result
    out[6] = isinf(untested) ? 0 : 1;
}
//! kernel spread
//! clsan --check=non-finite-result
//! global 1
//! arg buffer float 2 values=1
//! arg buffer float 7 values=1
