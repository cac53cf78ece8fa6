// The row starts on an odd byte, which even vstore3 does not allow for ushorts.
//! kernel rows
//! global 4
//! arg buffer ushort 16 iota
//! arg buffer int 4 zero
__kernel void rows(__global uchar *bytes, __global int *out) {
    int i = get_global_id(0);
    vstore3((ushort3)(1, 2, 3), i, (__global ushort *)(bytes + 1));   // expect: misaligned-access
    int last = vload3(i, (__global ushort *)(bytes + 1)).z;           // expect: misaligned-access
    out[i + (last != 3) * 1000] = last;
}
