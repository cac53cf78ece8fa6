// Correct: a lock made of C11 atomics orders the plain updates inside it.
//! driver pocl7
//! kernel settle
//! global 8
//! local 1
//! options -cl-std=CL3.0
//! arg buffer int 1 zero
//! arg buffer int 1 zero
__kernel void settle(__global atomic_int *busy, __global int *balance) {
    int expected = atomic_load_explicit(busy, memory_order_relaxed, memory_scope_device) & 0;
    while (!atomic_compare_exchange_strong_explicit(busy, &expected, 1, memory_order_acquire, memory_order_relaxed, memory_scope_device))
        expected = 0;
    *balance += get_group_id(0);
    atomic_store_explicit(busy, 0, memory_order_release, memory_scope_device);
}
