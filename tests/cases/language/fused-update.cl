// Correct: an update with a product rounds as it does without the checker.
//! kernel fused
//! global 64
//! arg buffer float 64 random=1000
//! arg buffer float 64 random=977
//! arg buffer int 64 iota
__kernel void fused(__global float *sum, __global const float *x, __global const int *at) {
    int i = get_global_id(0);
    float third = x[i] / 3.0f;
    sum[at[i]] -= third * (third + 0.1f);
}
