// The called kernel's local array and its table are checked like any others.
//! kernel outer
//! global 16
//! local 8
//! arg buffer int 16 iota
//! arg buffer int 16 zero
kernel void inner(global const int *in, global int *out) {
    constant int weights[2] = {3, 5};
    local int tile[8], total;
    int l = get_local_id(0);
    tile[l] = in[get_global_id(0)] * weights[l & 1];
    if (!l) total = sizeof tile;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = total + tile[7 - l] +
                            tile[l + 1]; // expect: out-of-bounds
}
kernel void outer(global const int *in, global int *out) {
    local int tile[8];
    tile[get_local_id(0)] = 0;
    inner(in, out);
}
