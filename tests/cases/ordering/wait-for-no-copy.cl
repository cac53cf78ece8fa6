// The second wait is for an event that the first has released.
kernel void stage(global const int *in, global int *out) {
    local int tile[8];
    event_t done = async_work_group_copy(tile, in, 8, 0);
    wait_group_events(1, &done);
    wait_group_events(1, &done); // expect: unfinished-copy
    out[get_local_id(0)] = tile[7 - get_local_id(0)];
}
//! kernel stage
//! global 8
//! local 8
//! arg buffer int 8 iota
//! arg buffer int 8 zero
