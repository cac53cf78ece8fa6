// Each line overflows in a way of its own, or comes as close as it can.
kernel void edges(global int *v, global long *w, global int *out) {
    int most = v[0], least = -most - 1;
    out[0] = most + v[1]; // expect: integer-overflow
    out[1] = least - v[1]; // expect: integer-overflow
    out[2] = -least; // expect: integer-overflow
    v[2]++; // expect: integer-overflow
    int grows = most / 2 + 1;
    grows *= 2; // expect: integer-overflow
    w[1] = w[0] * w[0] * w[0]; // expect: integer-overflow
    char4 bytes = (char4)(1, 127, 3, 4) + (char)v[1]; // expect: integer-overflow
    out[3] = mul24(v[1] << 23, 2); // expect: integer-overflow
    out[4] = mad24(-(v[1] << 23), 1, 0) + (most - v[1]) / 2;
    out[5] = (uint)most + v[1];
    short narrow = 32767;
    narrow += v[1];
    narrow--;
    out[6] = most << v[1];
    out[7] = grows ^ bytes.y ^ narrow;
    w[2] = (long)most * most;
}
//! kernel edges
//! clsan --check=integer-overflow
//! global 1
//! arg buffer int 3 values=2147483647,1,2147483647
//! arg buffer long 3 values=4194304
//! arg buffer int 8 zero
