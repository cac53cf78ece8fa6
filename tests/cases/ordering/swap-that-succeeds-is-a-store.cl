// The one swap that succeeds races with the plain reads of those that lost.
kernel void claim(global int *owner, global int *seen) {
    int me = get_global_id(0);
    if (atomic_cmpxchg(owner, 0, me + 1)) // expect: data-race
        seen[me] = *owner; // expect: data-race
}
//! kernel claim
//! global 8
//! local 8
//! arg buffer int 1 zero
//! arg buffer int 8 zero
