// Each leader takes a lock with its fences, but odd and even groups take different ones.
//! kernel settle
//! global 4
//! local 1
//! arg buffer int 2 zero
//! arg buffer int 1 zero
__kernel void settle(volatile __global int *busy, volatile __global int *balance) {
    volatile __global int *lock = busy + get_group_id(0) % 2;
    while (atomic_cmpxchg(lock, 0, 1) != 0) {}
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    *balance += 1;  // expect: data-race
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_xchg(lock, 0);
}
