// Table look-ups at indices made from data, as in a checksum.
// Small: 8388608=65536
//! kernel lookup
//! global 8388608
//! local 256
//! arg buffer uint 8388608 zero
//! arg buffer uint 8388608 random=4000000000
//! arg buffer uint 1024 random=4000000000
__kernel void lookup(__global uint *out, __global const uint *in, __global const uint *table) {
    uint word = in[get_global_id(0)];
    for (int round = 0; round < 2; round++)
        word = table[(uchar)word] ^ table[256 + (word >> 8 & 255)] ^ table[512 + (word >> 16) % 256] ^
               table[768 + (word >> 24)];
    out[get_global_id(0)] = word;
}
