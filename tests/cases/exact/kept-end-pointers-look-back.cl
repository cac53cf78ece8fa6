// Each end may be the other array's start, and is no pointer into that.
//! kernel k
//! global 4
//! local 4
//! arg buffer int 4 zero
kernel void k(global int *out) {
    local int ping[32], pong[32];
    local int *ends[2] = {ping + 32, pong + 32};
    int me = get_local_id(0), left[4] = {1, 2, 3, 4}, right[4] = {5, 6, 7, 8}, *tops[2] = {left + 4, right + 4};
    ping[31 - me] = me;
    pong[31 - me] = 7 * me;
    out[me] = ends[me % 2][-1 - me] + tops[me / 2][-1];
}
