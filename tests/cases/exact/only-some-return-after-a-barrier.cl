// Correct. PoCL sends all work-items the first one's way where their ways out of a barrier's branch differ.
//! kernel k
//! global 128
//! local 64
//! arg buffer uint 2 values=0,40
//! arg buffer uint 64 iota
//! arg buffer uint 128 values=7
uint pick(local uint *s, global const uint *idx, uint stop) {
    if (stop < 4) return 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    return get_local_id(0) < stop ? s[idx[get_local_id(0)]] : 2;
}
kernel void k(global const uint *stops, global const uint *idx, global uint *out) {
    local uint s[64];
    uint l = get_local_id(0), stop = stops[get_group_id(0)];
    if (!stop) return;
    s[l] = l;
    uint picked = pick(s, idx, stop);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < stop) out[get_global_id(0)] = picked + s[idx[l]];
}
