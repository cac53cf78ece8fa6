// Two work-items store the components of one vector, by a subscript instead of a name.
//! kernel pairs
//! global 64
//! arg buffer int 64 zero
__kernel void pairs(__global int2 *out) {
    int i = get_global_id(0);
    out[i / 2][i % 2] = i;  // expect: vector-lane-sharing
}
