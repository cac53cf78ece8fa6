// Correct: the conditions depend on the work-item, but hold for all. Two copies share an event, in a helper.
event_t fetch(local int *to, global const int *from, event_t with) { return async_work_group_copy(to, from, 8, with); }
kernel void stage(global const int *in, global const int *limits, global int *out) {
    local int tile[16];
    int me = get_local_id(0), sum = 0;
    for (int round = 0; me + round < limits[me]; round++) {
        event_t done = fetch(tile + 8, in + 8 * round, fetch(tile, in, 0));
        wait_group_events(1, &done);
        sum += tile[15 - me] * tile[me];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sum;
}
//! kernel stage
//! global 16
//! local 8
//! arg buffer int 24 iota
//! arg buffer int 8 values=3,4,5,6,7,8,9,10
//! arg buffer int 16 zero
