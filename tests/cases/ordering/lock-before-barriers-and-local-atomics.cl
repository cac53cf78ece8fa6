// On NVIDIA, the work-items that do not take the lock run ahead of the one that does.
//! kernel k
//! global 8
//! local 4
//! arg buffer int 4 zero
//! arg buffer uint 1 zero
//! arg buffer uint 8 zero
void add_under_lock(int mate, global int *locks, volatile global uint *total) {
    if (mate == 0) {
        while (atomic_cmpxchg(locks + 3, 0, 1)) {}
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        total[0] += 1;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_and(locks + 3, 0);
    }
}
typedef union { uint whole; ushort halves[2]; } Index;
kernel void k(global int *locks, volatile global uint *total, global uint *out) {
    local uint tile[4];
    int mate = get_local_id(0), me = get_global_id(0);
    add_under_lock(mate, locks, total);
    tile[mate] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_dec(&tile[1]);
    barrier(CLK_LOCAL_MEM_FENCE);
    Index index = {me};
    out[index.whole] = 1;
}
