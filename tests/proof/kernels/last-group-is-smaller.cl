//? out[get_global_id(0)] => out[get_group_id(0) * get_local_size(0) + lane]: RACE_FREE
//? = s[lane] => = s[63 - lane]: INITIALISED
//! kernel ragged
//! global 1000
//! local 64
//! arg buffer int 1000 uninit
kernel void ragged(global int *out) {
    local int s[64];
    int lane = get_local_id(0);
    s[lane] = lane;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = s[lane];
}
