// One pass of a radix sort: each group ranks its keys by a digit, and scatters them to where its bins start.
// Small: 8388608=65536
//! kernel radix
//! global 8388608
//! local 256
//! arg buffer uint 8388608 zero
//! arg buffer uint 8388608 random=1000000
//! arg uint 4
//! unordered
__kernel void radix(__global uint *sorted, __global const uint *keys, uint shift) {
    __local uint counts[16], starts[16], staged[256];
    uint me = get_local_id(0), key = keys[get_global_id(0)], digit = key >> shift & 15;
    if (me < 16) counts[me] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint rank = atomic_inc(&counts[digit]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < 16) {
        uint start = 0;
        for (uint bin = 0; bin < me; bin++) start += counts[bin];
        starts[me] = start;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    staged[starts[digit] + rank] = key;
    barrier(CLK_LOCAL_MEM_FENCE);
    sorted[get_global_id(0)] = staged[me];
}
