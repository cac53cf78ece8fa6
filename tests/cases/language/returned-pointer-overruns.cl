// The pointer that the helper returns is held to the short buffer that it came from.
//! kernel pick
//! global 8
//! arg buffer int 64 zero
//! arg buffer int 4 zero
__global int *either(__global int *a, __global int *b, int first) { return first ? a : b; }
__kernel void pick(__global int *wide, __global int *narrow) {
    int i = get_global_id(0);
    either(wide, narrow, i % 2)[i] = i;  // expect: out-of-bounds
}
