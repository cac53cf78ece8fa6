// Each way to divide an integer by zero. The kernel must outlive them all.
//! kernel divide
//! clsan --check=division-by-zero
//! global 4
//! arg buffer int 4 values=3,0,2,1
//! arg buffer int 16 iota
//! arg long 0
kernel void divide(global const int *divisors, global int4 *out, long none) {
    int i = get_global_id(0), d = divisors[i];
    int4 v = out[i];
    v.x = v.y / d;              // expect: division-by-zero
    v.y = v.z % d;              // expect: division-by-zero
    v.z /= none;                // expect: division-by-zero
    v.w %= (uchar)(d + 253);    // expect: division-by-zero
    v = v / (int4)(1, 2, d, 4); // expect: division-by-zero
    v = v % d;                  // expect: division-by-zero
    v += 7 / (int4)(d, 1, 1, 1); // expect: division-by-zero
    out[i] = v;
    out[i] /= (int4)(1, 2, 3, d); // expect: division-by-zero
}
