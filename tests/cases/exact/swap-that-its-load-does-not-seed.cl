// The first swap is tried only once, and the second is at another address by then, so both loads race.
//! kernel k
//! global 16
//! arg buffer int 32 iota
//! arg buffer int 1 zero
//! arg buffer int 16 zero
kernel void k(global int *a, global int *b, global int *out) {
    int i = 0, g = get_global_id(0);
    int once = *b; // expect: data-race
    atomic_cmpxchg(b, once, once + 1); // expect: data-race
    int old = a[i]; // expect: data-race
    i = 1 + g;
    for (int tries = 0; tries < 2; tries++) atomic_cmpxchg(&a[i], old, 1);
    atomic_inc(a); // expect: data-race
    out[g] = once + old;
}
