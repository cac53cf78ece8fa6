//? atomic_add(total, count) => atomic_add(total, count / 2): RACE_FREE
//? atomic_inc(&sizes[bin]) => atomic_inc(&sizes[bin ^ (i & 1)]): RACE_FREE
//? place < 4 => place < 5: RACE_FREE
//? int bin = => if (i == 9) atomic_dec(total); int bin =: RACE_FREE
//? int bin = => if (i == 9) atomic_add(total, 0xfffffffe); int bin =: RACE_FREE
//? barrier(CLK_LOCAL_MEM_FENCE); => ;: RACE_FREE
//? staged[atomic_inc(&filled)] => bins[64 + atomic_inc(&filled)]: RACE_FREE
//? atomic_add(total, count) => atomic_fetch_add_explicit((global atomic_uint *)total, count, memory_order_relaxed, memory_scope_work_group): RACE_FREE
//! kernel file
//! global 64
//! local 8
//! arg buffer uint 64 iota
//! arg buffer uint 1 zero
//! arg buffer uint 256 zero
//! arg buffer uint 16 zero
//! arg buffer uint 128 zero
//! arg buffer uint 65 zero
kernel void file(global const uint *in, global uint *total, global uint *list, global uint *sizes, global uint *bins,
                 global uint *spare) {
    local uint filled, staged[8];
    uint i = get_global_id(0), count = in[i] & 3, first = atomic_add(total, count);
    for (uint k = 0; k < count && first < 200; k++) list[first + k] = i;
    int bin = in[i] % 16;
    uint place = atomic_inc(&sizes[bin]);
    if (place < 4) bins[bin * 4 + place] = i;
    uint last = atomic_fetch_add_explicit((global atomic_uint *)spare, 1, memory_order_relaxed);
    if (last < 64) spare[1 + last] = i;
    if (!get_local_id(0)) filled = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    staged[atomic_inc(&filled)] = i; // left: IN_BOUNDS
}
