// Both reads whose values are stored are named, though they are added first. The third is thrown away.
kernel void add(global const float *a, global const float *b, global const float *c, global float *out, int with_c) {
    int me = get_global_id(0);
    float first = a[me]; // expect: uninitialized-read
    float second = b[me]; // expect: uninitialized-read
    float third = c[me];
    out[me] = first + second + (with_c ? third : 0);
}
//! kernel add
//! global 8
//! arg buffer float 8 uninit
//! arg buffer float 8 uninit
//! arg buffer float 8 uninit
//! arg buffer float 8 zero
//! arg int 0
