// The lock's atomics are relaxed, so they order nothing else.
//! driver pocl7
//! kernel settle
//! global 8
//! local 1
//! options -cl-std=CL3.0
//! arg buffer int 1 zero
//! arg buffer int 1 zero
__kernel void settle(__global atomic_int *busy, __global int *balance) {
    while (atomic_exchange_explicit(busy, 1, memory_order_relaxed, memory_scope_device)) {}
    *balance += 1;  // expect: data-race
    atomic_store_explicit(busy, 0, memory_order_relaxed, memory_scope_device);
}
