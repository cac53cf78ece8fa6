// Only some bytes of each word are set. Masks, shifts and narrower types can leave the others behind.
kernel void tail(global uint *out, int length) {
    uchar text[8];
    for (int k = 0; k < length; k++) text[k] = k + 1;
    uint word = *(uint *)(text + 4), built;
    out[0] = word & ~(~0U << 8 * (length - 4));
    out[1] = word & 0xffff;
    out[2] = word & 0x1ffff; // expect: uninitialized-use
    out[3] = (ushort)word + (word << 16) + (char)(word >> 7);
    out[4] = word << 15; // expect: uninitialized-use
    out[5] = (uchar)((int)word >> 9); // expect: uninitialized-use
    out[6] = (word + 1) * 3; // expect: uninitialized-use
    for (int k = 0; k < 4; k++) built = built << 8 | text[k];
    out[7] = built;
    uchar4 colour;
    colour.xyz = as_uchar4(word).xyx;
    out[8] = as_uint(colour) & 0xffffff;
    out[9] = as_uint(colour); // expect: uninitialized-use
    word <<= 24;
    word |= 5;
    out[10] = (long)word;
}
//! kernel tail
//! global 1
//! arg buffer uint 11 zero
//! arg int 6
