// The table has 4 entries, and the mask lets 8 through.
//! kernel look_up
//! global 8
//! arg buffer int 8 zero
//! arg buffer int 4 iota readonly
__constant int table[4] = {2, 3, 5, 7};
__kernel void look_up(__global int *out, __constant int *given) {
    uint i = get_global_id(0);
    out[i] = table[i & 3] + given[i & 3];
    out[i] += table[i & 7];  // expect: out-of-bounds
    out[i] += given[i & 7];  // expect: out-of-bounds
}
