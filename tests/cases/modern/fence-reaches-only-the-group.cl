// The flag's atomics reach the whole device, but the fences order nothing outside a work-group.
//! driver pocl7
//! kernel k
//! options -cl-std=CL3.0
//! global 8
//! local 1
//! arg buffer int 2 zero
//! arg buffer int 2 zero
//! arg buffer int 8 zero
kernel void k(global int *data, global atomic_int *flags, global int *out) {
    if (!get_group_id(0)) {
        data[1] = 1;
        atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
        atomic_store_explicit(flags + 1, 1, memory_order_relaxed, memory_scope_device);
        data[0] = 1; // expect: data-race
        atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_work_group);
        atomic_store_explicit(flags, 1, memory_order_relaxed, memory_scope_device);
        return;
    }
    while (!atomic_load_explicit(flags, memory_order_relaxed, memory_scope_device)) continue;
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_work_group);
    out[get_group_id(0)] = data[0]; // expect: data-race
    while (!atomic_load_explicit(flags + 1, memory_order_relaxed, memory_scope_device)) continue;
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_device);
    out[get_group_id(0)] += data[1];
}
