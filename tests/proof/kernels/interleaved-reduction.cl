//? lane % (2 * gap) == 0 => lane % gap == 0: RACE_FREE
//? if (!lane) => if (lane < 2): RACE_FREE
//? atomic_inc(total) => ++*total: RACE_FREE
//? = s[0]; => = s[0] + *total;: RACE_FREE
//! kernel reduce
//! global 4096
//! local 64
//! arg buffer int 64 uninit
//! arg buffer int 1 zero
//! arg buffer int 100003 iota
//! arg ulong 100003
kernel void reduce(global int *sums, global int *total, global const int *in, ulong n) {
    local int s[64];
    size_t lane = get_local_id(0);
    s[lane] = 0;
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) s[lane] += in[i];
    for (uint gap = 1; gap < get_local_size(0); gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane % (2 * gap) == 0) s[lane] += s[lane + gap];
    }
    if (!lane) sums[get_group_id(0)] = s[0];
    atomic_inc(total);
}
