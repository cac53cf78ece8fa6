// One step of Gaussian elimination. The pivot is another at each launch, so no launch is like an earlier one.
// Small: 4096=256 16777216=65536
//! kernel eliminate
//! global 4096 4096
//! local 32 8
//! arg buffer float 16777216 random=100
//! arg int 4096
//! arg int 0 rising
__kernel void eliminate(__global float *a, int n, int pivot) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x > pivot && y > pivot) a[y * n + x] -= 0.001f * a[y * n + pivot] * a[pivot * n + x];
}
