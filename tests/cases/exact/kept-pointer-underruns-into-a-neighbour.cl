// The start of one array may be the end of another, and the start of a sub-buffer lies in its parent.
//! kernel k
//! global 4
//! local 4
//! arg buffer int 64 zero
//! arg sub 0 0 128
//! arg int 1
int before(int *const *kept) { return (*kept)[-1]; } // expect: out-of-bounds
kernel void k(global int *whole, global int *part, int side) {
    local int ping[32], pong[32];
    local int *halves[2] = {ping, pong};
    struct { global int *data; } view = {part};
    int me = get_local_id(0), left[4] = {0}, right[4] = {0}, *rows[2] = {left, right};
    ping[31 - me] = pong[31 - me] = ping[me] = pong[me] = me;
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = halves[side][me - 1]; // expect: out-of-bounds
    sum += halves[!side][29 + me]; // expect: out-of-bounds
    view.data[29 + me] = sum + before(rows + side); // expect: out-of-bounds
}
