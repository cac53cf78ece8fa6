// One caller's array is long enough for the helper's constant index, and the other's is not.
//! kernel both
//! global 2
//! arg buffer int 2 zero
int fourth(const int *list) {
    return list[3];  // expect: out-of-bounds
}
__kernel void both(__global int *out) {
    int i = get_global_id(0), four[4] = {i, i, i, i}, three[3] = {i, i, i};
    out[i] = fourth(four) + fourth(three);
}
