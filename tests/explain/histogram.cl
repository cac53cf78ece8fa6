// The helpers of histogram.c's kernel.
#define WIDTH 16

void bump(global int *bins, int bin) {
    atomic_inc(&bins[bin]); // the overrun
}
