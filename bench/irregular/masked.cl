// A lattice step in place, skipping the cells that a map marks as walls.
// Small: 2048=128 37748736=147456 4194304=16384
//! kernel relax
//! global 2048 2048
//! local 64 2
//! arg buffer float 37748736 random=9
//! arg buffer uchar 4194304 random=16
//! arg uint 2048
__kernel void relax(__global float *f, __global const uchar *wall, uint n) {
    uint x = get_global_id(0), y = get_global_id(1), cells = n * n, at[9];
    if (wall[y * n + x] == 0) return;
    float v[9], mean = 0;
    for (uint q = 0; q < 9; q++) at[q] = q * cells + (y + n + q / 3 - 1) % n * n + (x + n + q % 3 - 1) % n;
    for (uint q = 0; q < 9; q++) mean += v[q] = f[at[q]];
    for (uint q = 0; q < 9; q++) f[at[q]] = mix(v[8 - q], mean / 9, 0.6f);
}
