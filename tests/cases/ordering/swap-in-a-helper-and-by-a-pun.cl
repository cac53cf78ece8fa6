// Correct in practice: one seed reaches its swap through a helper's parameter, the other through a cast of its address.
//! kernel add_up
//! global 128
//! local 32
//! arg buffer float 8 zero
float swap(volatile __global float *cell, float expected, float wanted) {
    return as_float(atomic_cmpxchg((volatile __global int *)cell, as_int(expected), as_int(wanted)));
}
__kernel void add_up(__global float *sums) {
    __global float *mine = sums + get_global_id(0) % 4;
    for (float old = *mine, seen; (seen = swap(mine, old, old + 1)) != old;) old = seen;
    float before, after;
    do {
        before = mine[4];
        after = before + 1;
    } while (atomic_cmpxchg((__global int *)mine + 4, *(int *)&before, *(int *)&after) != *(int *)&before);
}
