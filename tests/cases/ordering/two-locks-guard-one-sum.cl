// Each group takes a lock, but not the same one. The locks lie a multiple of every small number apart.
kernel void add(global int *locks, global int *sum) {
    global int *lock = locks + 840 * get_group_id(0);
    while (atomic_cmpxchg(lock, 0, 1)) {}
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    *sum += 1; // expect: data-race
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_xchg(lock, 0);
}
//! kernel add
//! global 2
//! local 1
//! arg buffer int 841 zero
//! arg buffer int 1 zero
