// A barrier does not stand in for the wait: the copy is still in flight.
//! kernel early
//! global 16
//! local 16
//! arg buffer int 16 iota
//! arg buffer int 16 zero
__kernel void early(__global const int *in, __global int *out) {
    __local int stage[16];
    event_t ready = async_work_group_copy(stage, in, 16, 0);  // expect: data-race
    barrier(CLK_LOCAL_MEM_FENCE);
    int value = stage[get_local_id(0)];                       // expect: data-race
    wait_group_events(1, &ready);
    out[get_global_id(0)] = value;
}
