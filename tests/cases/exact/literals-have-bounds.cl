// A literal, and a value that is subscripted, is an object like any other.
//! kernel k
//! global 4
//! arg buffer int 4 zero
typedef struct { int x, y; } pair;
kernel void k(global int *out) {
    int i = get_global_id(0), sum = 0;
    private int *at = &sum;
    *at = 1;
    constant char *digits = "01";
    sum += digits[i]; // expect: out-of-bounds
    sum += _Generic(i + 0, float: 0, int: "ab"[i], default: 1); // expect: out-of-bounds
    sum += "abc"[i];
    sum += ((int2)(i, 1) + 1)[i]; // expect: out-of-bounds
    sum += (int[]){1, 2, 3}[i]; // expect: out-of-bounds
    sum += (int[]){1, 2, 3, 4}[i] + (pair){.y = i, .x = 1}.y;
    out[i] = sum;
}
