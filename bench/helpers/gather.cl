// Loads from addresses in data, in a helper that a loop calls from five places.
//! kernel gather
//! global 8192
//! local 64
//! arg buffer float 8192 zero
//! arg buffer float 4096 iota
//! arg buffer int 8192 random=4000
float fetch(global const float *table, int at) { return table[at]; }

kernel void gather(global float *out, global const float *table, global const int *where) {
    int i = get_global_id(0), at = where[i];
    float sum = 0;
    for (int k = 0; k < 16; k++)
        sum += fetch(table, at + k) + fetch(table, at + 2 * k) * fetch(table, at + 3 * k) - fetch(table, at + 4 * k) +
               fetch(table, at + 5 * k);
    out[i] = sum;
}
