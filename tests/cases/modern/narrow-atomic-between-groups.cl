// An atomic whose scope is the work-group is right on the group's own counter, and not on the common one.
kernel void count(global atomic_int *own, global atomic_int *common) {
    atomic_fetch_add_explicit(own + get_group_id(0), 1, memory_order_relaxed, memory_scope_work_group);
    atomic_fetch_add_explicit(common, 1, memory_order_relaxed, memory_scope_device);
    atomic_fetch_add_explicit(common + 1, 1, memory_order_relaxed, memory_scope_work_group); // expect: data-race
}
//! kernel count
//! options -cl-std=CL3.0
//! global 32
//! local 8
//! arg buffer int 4 zero
//! arg buffer int 2 zero
