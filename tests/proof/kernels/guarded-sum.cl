//? int 1000 => int 1001: IN_BOUNDS
//? i < n => i <= n: IN_BOUNDS
//? in[i + 1] => in[i + 2]: IN_BOUNDS
//? buffer float 1001 iota => same 0: RACE_FREE
//? 1001 iota => 1001 uninit: INITIALISED
//? offset 0 => offset 2147483000: IN_BOUNDS
//! kernel sum
//! global 1024
//! local 64
//! offset 0
//! arg buffer float 1000 uninit
//! arg buffer float 1001 iota
//! arg int 1000
kernel void sum(global float *out, global const float *in, int n) {
    int i = get_global_id(0);
    if (i < n) out[i] = in[i] + in[i + 1];
}
