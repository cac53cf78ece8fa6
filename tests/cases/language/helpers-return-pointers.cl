// Correct: objects follow pointers out of calls, through nested calls, assignments and commas.
//! kernel rows
//! global 4
//! arg buffer int 16 iota
//! arg buffer int 4 zero
static inline __global int *row(__global int *matrix, int r) { return matrix + 4 * r; }
__global int *either(__global int *a, __global int *b, int first);
int add(__global const int *a, __global const int *b) { return *a + *b; }
__kernel void rows(__global int *matrix, __global int *out) {
    int i = get_global_id(0);
    __global int *p = 0, *q;
    q = p = row(either(matrix, out, 1), i);
    *either(matrix, out + i, 0) = add(row(matrix, 3) + 3, (p = out, q)) + add(q++, i ? matrix : row(matrix, 2));
    for (__global int *walk = q; walk < row(matrix, i) + 4; walk++) p[i] += *walk;
}
__global int *either(__global int *a, __global int *b, int first) {
    if (first) return a;
    return b;
}
