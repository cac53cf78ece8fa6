// Atomics on addresses in data, through two levels of helpers that are each called from several places.
//! kernel tally
//! global 8192
//! local 64
//! arg buffer int 65536 zero
//! arg buffer int 8192 random=60000
void bump(global int *bins, int bin) { atomic_inc(&bins[bin]); }

void spread(global int *bins, int bin) {
    bump(bins, bin);
    bump(bins, bin + 17);
}

kernel void tally(global int *bins, global const int *data) {
    int value = data[get_global_id(0)];
    spread(bins, value);
    spread(bins, value / 2);
    spread(bins, value + 1000);
}
