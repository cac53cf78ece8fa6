// A load in a loop strays on both sides, and reads as 0 there.
//! kernel gather
//! global 4
//! arg buffer int 4 zero
//! arg buffer int 8 iota
//! arg buffer int 4 values=1,-9,2,100000000
__kernel void gather(__global int *out, __global const int *in, __global const int *at) {
    int sum = 0;
    for (int k = 0; k < 4; k++)
        sum += in[at[k]];  // expect: out-of-bounds
    out[get_global_id(0) + (sum != 3) * 1000] = sum;
}
