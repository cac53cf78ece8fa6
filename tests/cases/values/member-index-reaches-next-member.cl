// An index from memory leaves a member array in each address space, and lands on the next member.
typedef struct { int bins[4]; int total; } counts;
constant counts table = {{1, 2, 3, 4}, 10};
kernel void count(global counts *all, global const int *which, global int *out) {
    int me = get_global_id(0), bin = which[me];
    local counts shared[8];
    counts own = {{0}, 0};
    shared[me] = own;
    all[me].bins[bin]++; // expect: array-bounds
    atomic_inc(&all[me].bins[bin]); // expect: array-bounds
    shared[me].bins[bin] = 1; // expect: array-bounds
    *(own.bins + bin) = 2; // expect: array-bounds
    out[me] = table.bins[bin] + own.total + shared[me].total; // expect: array-bounds
}
//! kernel count
//! global 8
//! local 8
//! arg buffer int 40 zero
//! arg buffer int 8 values=0,4,3
//! arg buffer int 8 zero
