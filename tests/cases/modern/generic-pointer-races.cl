// The race is in a helper that takes a generic pointer.
//! driver pocl7
//! kernel fill
//! global 4
//! local 4
//! options -cl-std=CL3.0
//! arg buffer int 4 zero
void set(int *slot, int value) {
    *slot = value;  // expect: data-race
}
int get(const int *slot) { return *slot; }
__kernel void fill(__global int *out) {
    __local int shared;
    set(&shared, get_local_id(0));
    work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
    out[get_local_id(0)] = get(&shared);
}
