//? start + chunk, n => start + chunk + 1, n: RACE_FREE
//? start + chunk, n => start + chunk, n + 1: IN_BOUNDS
//! kernel chunks
//! global 256
//! local 32
//! arg buffer float 100000 zero
//! arg int 100000
kernel void chunks(global float *data, int n) {
    int chunk = (n + get_global_size(0) - 1) / get_global_size(0), start = get_global_id(0) * chunk;
    int end = min(start + chunk, n);
    for (int i = start; i < end; i++) data[i] *= 2;
}
