// Each end may be the other array's start, and is no pointer into that. Helpers' variables may take each other's place.
//! kernel k
//! global 4
//! local 4
//! arg buffer int 4 zero
typedef struct { local int *begin, *end; } Span;
int fetch(int **kept) { return **kept; }
int from_short(int n) { int cells[2] = {n, n}, *at = cells + 1; return fetch(&at); }
int from_long(int n) { int cells[16] = {n}, *at = cells; at += 9; return fetch(&at) + at[-9]; }
kernel void k(global int *out) {
    local int ping[32], pong[32];
    Span first = {ping, ping + 32}, second;
    second.end = pong + 32, second.begin = pong;
    int me = get_local_id(0), left[4] = {1, 2, 3, 4}, right[4] = {5, 6, 7, 8}, *tops[2] = {left + 4, right + 4};
    first.begin[me] = first.end[-1 - me] = me;
    second.begin[me] = second.end[-1 - me] = 7 * me;
    out[me] = ping[31 - me] + pong[me] + tops[me / 2][-1];
    for (int i = 0; i < me; i++) out[me] += from_short(i) + from_long(i);
}
