// A block is checked like a helper, with the bounds of the pointers that it captures.
//! driver intel
//! kernel k
//! options -cl-std=CL2.0
//! global 8
//! arg buffer int 8 iota
//! arg buffer int 8 zero
int twice(int x) { return 2 * x; }
int (^const at)(global const int *, int) = ^(global const int *p, int i) {
    return twice(p[i]); // expect: out-of-bounds
};
kernel void k(global const int *in, global int *out) {
    int i = get_global_id(0), by = 1;
    global const int *p = in;
    int (^next)(int) = ^(int step) {
        return p[i + by * step]; // expect: out-of-bounds
    };
    by = 0;
    p = out;
    out[i] = next(1) + at(in, i - 1) + ^{ return twice(in[i]); }();
}
