// One helper serves three address spaces, and overruns only the local array.
//! driver pocl7
//! kernel fill
//! global 4
//! local 4
//! options -cl-std=CL3.0
//! arg buffer int 16 zero
void set(int *list, int at, int value) {
    list[at] = value;  // expect: out-of-bounds
}
__kernel void fill(__global int *out) {
    __local int shared[3];
    int lane = get_local_id(0), own[4];
    set(own, lane, 1);
    set(shared, lane, 2);
    set(to_global((int *)out), lane, own[lane]);
}
