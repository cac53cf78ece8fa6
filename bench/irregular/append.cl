// Appends the rare values that pass a test to a list, at places taken from one counter.
// Small: 16777216=131072
//! kernel append
//! global 16777216
//! local 256
//! arg buffer int 16777216 zero
//! arg buffer uint 1 zero
//! arg buffer int 16777216 random=1000
//! unordered
__kernel void append(__global int *list, __global uint *length, __global const int *in) {
    int i = get_global_id(0);
    if (in[i] >= 4) return;
    uint place = atomic_inc(length);
    if (place < get_global_size(0)) list[place] = i;
}
