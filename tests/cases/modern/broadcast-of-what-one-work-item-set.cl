// Only the leader sets the value. A broadcast from it is right, and one from its neighbour is not.
kernel void share(global int *out) {
    int value;
    if (get_local_id(0) == 0) value = 7;
    out[2 * get_global_id(0)] = work_group_broadcast(value, 0);
    out[2 * get_global_id(0) + 1] = work_group_broadcast(value, 1); // expect: uninitialized-use
}
//! kernel share
//! driver intel
//! options -cl-std=CL2.0
//! global 16
//! local 16
//! arg buffer int 32 zero
