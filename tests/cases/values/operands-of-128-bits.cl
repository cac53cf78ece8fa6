// In OpenCL, a literal that ends in LL makes its expression one of 128 bits.
//! kernel k
//! global 1
//! arg buffer int 4 iota
kernel void k(global int *out) {
    int grid[2][2] = {0}, never; // allow: uninitialized-use
    out[0] = grid[0][out[0] + 1LL] + grid[1ULL][0];
    out[1] = grid[0][out[1] + 1LL]; // expect: array-bounds
    out[2] = grid[1][out[2] - 3ULL]; // expect: array-bounds
    if (out[3] == 4) never = 1;
    out[3] = never + 1LL; // expect: uninitialized-use
}
