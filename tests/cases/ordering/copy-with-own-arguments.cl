// Each work-item asks for its own part, as if a copy were not the whole group's.
kernel void stage(global const int *in, global int *out) {
    local int tile[8];
    int me = get_local_id(0);
    event_t done = async_work_group_copy(tile + me, in + me, 1, 0); // expect: barrier-divergence
    wait_group_events(1, &done);
    out[me] = tile[0];
}
//! kernel stage
//! global 8
//! local 8
//! arg buffer int 8 iota
//! arg buffer int 8 zero
