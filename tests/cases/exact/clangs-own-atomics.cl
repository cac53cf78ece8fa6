// A lock made of clang's atomic operators orders what it guards, and their addresses are checked.
//! driver pocl7
//! kernel k
//! global 16
//! local 1
//! arg buffer int 1 zero
//! arg buffer int 1 zero
//! arg buffer int 15 zero
kernel void k(global int *lock, global int *sum, global int *counts) {
    for (bool is_done = false; !is_done;) {
        int expected = 0;
        if (!__atomic_compare_exchange_n(lock, &expected, 1, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) continue;
        *sum += 1;
        __atomic_store_n(lock, 0, __ATOMIC_RELEASE);
        is_done = true;
    }
    __atomic_fetch_add(&counts[get_global_id(0)], 1, __ATOMIC_RELAXED); // expect: out-of-bounds
    __sync_fetch_and_add(counts + get_global_id(0), 1); // expect: out-of-bounds
}
