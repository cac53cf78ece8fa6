// Pointers that went through an array, a struct and an integer still belong to their objects.
//! kernel hops
//! global 8
//! arg buffer int 8 iota
//! arg buffer int 8 zero
typedef struct { __global int *data; int *own; } View;
int sum(const View *view, int i) { return view->data[i] + view->own[i % 2]; }
__kernel void hops(__global int *a, __global int *b) {
    int i = get_global_id(0), own[2] = {5, 6};
    __global int *both[2] = {a, b};
    View view = {a, own};
    __global int *round_trip = (__global int *)((size_t)b + 4 * i);
    *round_trip = sum(&view, i) + both[0][7 - i];
    both[1][i + 4096] = 1;  // expect: out-of-bounds
}
