// Correct as far as clang's order goes, which the twin keeps; and a union may be read as any of its members.
//! kernel k
//! global 8
//! arg buffer int 8 zero
//! arg buffer int 8 values=7,6,5,4,3,2,1,0
//! arg buffer float 32 iota
typedef union { float f[4]; int i[4]; } cell;
int bump(int *counter) { return ++*counter; }
int combine(int before, global const int *p, int after) { return before * 100 + *p * 10 + after; }
kernel void k(global int *out, global const int *to, global cell *cells) {
    int i = get_global_id(0), counter = 1, at = to[i] & 3;
    int before = cells[to[i]].i[at];
    cells[to[i]].f[to[7 - i] & 3 ^ 3] = -1.5f;
    out[to[i]] = combine(counter, to + i, bump(&counter)) ^ before ^ cells[to[i]].i[at];
}
