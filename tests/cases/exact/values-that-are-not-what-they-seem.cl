// Each index would be in range if its expression were read as the plain conversion that it resembles.
//! kernel k
//! global 4
//! arg buffer int 8 zero
//! arg buffer int 4 zero
kernel void k(global const int *a, global int *out) {
    int i = get_global_id(0), sum = 0;
    bool is_odd = i & 1;
    int2 halves = as_int2((long)i + 1), signs = is_odd;
    sum += a[halves.y - 1]; // expect: out-of-bounds
    sum += a[signs.x]; // expect: out-of-bounds
    sum += a[i * 3LL]; // expect: out-of-bounds
    sum += a[_Generic(0, float: 0, int: i + 5, default: 1)]; // expect: out-of-bounds
    sum += a[(i ?: 9) - 1]; // expect: out-of-bounds
    sum += a[__builtin_constant_p(i -= 4) + i + 5]; // expect: out-of-bounds
    switch (i) {
    case 2 ... 3: sum += a[i + 5]; // expect: out-of-bounds
    }
    out[i] = sum;
}
