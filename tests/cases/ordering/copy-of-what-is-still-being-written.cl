// The barrier between filling the local array and copying it out is missing.
//! kernel hasty
//! global 16
//! local 16
//! arg buffer int 16 zero
__kernel void hasty(__global int *out) {
    __local int stage[16];
    stage[get_local_id(0)] = 7;                               // expect: data-race
    event_t done = async_work_group_copy(out, stage, 16, 0);  // expect: data-race
    wait_group_events(1, &done);
}
