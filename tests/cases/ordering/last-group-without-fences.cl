// The last group sums up, but nothing makes the others' sums visible before their tickets.
//! kernel total
//! global 8
//! local 1
//! arg buffer int 8 zero
//! arg buffer uint 1 zero
//! arg buffer int 1 zero
__kernel void total(volatile __global int *partial, __global uint *done, __global int *out) {
    int groups = get_num_groups(0), sum = 0;
    partial[get_group_id(0)] = get_group_id(0);          // expect: data-race
    if (atomic_inc(done) != groups - 1) return;
    for (int k = 0; k < groups; k++) sum += partial[k];  // expect: data-race
    *out = sum;
}
