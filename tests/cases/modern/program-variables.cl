// A program-scope counter is updated without an atomic, and a table beside it is overrun.
//! driver pocl7
//! kernel count
//! global 8
//! options -cl-std=CL3.0
//! arg buffer int 8 zero
__global int calls = 5;
__global int table[4] = {1, 2, 3, 4};
__kernel void reset(void) { calls = 0; }
__kernel void count(__global int *out) {
    int i = get_global_id(0);
    calls++;            // expect: data-race
    out[i] = table[i];  // expect: out-of-bounds
}
