// The sums are handed over properly. The note of who came last is not.
//! kernel total
//! global 8
//! local 1
//! arg buffer int 8 zero
//! arg buffer uint 1 zero
//! arg buffer int 2 zero
__kernel void total(volatile __global int *partial, __global uint *done, __global int *out) {
    int groups = get_num_groups(0), sum = 0;
    partial[get_group_id(0)] = get_group_id(0);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    bool is_last = atomic_inc(done) == groups - 1;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    out[1] = get_group_id(0);  // expect: data-race
    for (int k = 0; is_last && k < groups; k++) sum += partial[k];
    if (is_last) out[0] = sum;
}
