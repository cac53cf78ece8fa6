//! kernel k
//! global 1
//! arg buffer uint 8 iota
kernel void k(global uint *out) {
    uchar4 bytes; // allow: uninitialized-use
    ushort never; // allow: uninitialized-use
    bytes.x = 5;
    if (out[0]) never = 1;
    out[0] = rotate(as_uint(bytes), 8 * out[1]) >> 8 & 255;
    out[1] = rotate(as_uint(bytes), 24u) >> 24;
    out[2] = (ushort)upsample(never, (ushort)out[2]) + (upsample((ushort)out[2], never) >> 16);
    out[3] = rotate(as_uint(bytes), 4 * out[3]) >> 8 & 255; // expect: uninitialized-use
    out[4] = upsample(never, (ushort)1) >> 16; // expect: uninitialized-use
}
