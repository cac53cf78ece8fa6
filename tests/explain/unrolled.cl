// One shift that binds too loosely sends eight stores astray, and one missing test lets three accesses overrun.
//! kernel unrolled
//! global 64
//! local 16
//! arg buffer float 4096 iota
//! arg buffer float 60 zero
//! arg buffer float 60 zero
//! arg buffer float 60 zero
kernel void unrolled(global float *power, global float *sum, global const float *a, global const float *b) {
    uint to = 2048 + 32 * get_global_id(0);
    int at = 16 >> 1 + to;
    power[at + 0] = to;
    power[at + 1] = to;
    power[at + 2] = to;
    power[at + 3] = to;
    power[at + 4] = to;
    power[at + 5] = to;
    power[at + 6] = to;
    power[at + 7] = to;
    int i = get_global_id(0);
    sum[i] = a[i] + b[i];
}
