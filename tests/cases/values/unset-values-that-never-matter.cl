// Correct: values that nothing set are copied, staged and computed with, and all are thrown away. The barrier may diverge
// for all that a proof can tell, so this also runs as the state machine.
typedef struct { float t; int id; } hit;
bool intersects(float at, hit *found) {
    if (at < 4) return false;
    found->t = at;
    return true;
}
float staged(local float *tile, float value, global const int *limit) {
    int me = get_local_id(0);
    tile[me] = value;
    if (me < *limit + 8) barrier(CLK_LOCAL_MEM_FENCE);
    return tile[7 - me];
}
kernel void trace(global const float *in, global float *partly, global const int *limit, global float *out) {
    local float tile[8];
    int me = get_local_id(0);
    float own, unused;
    if (me < *limit) own = partly[me] = in[me];
    float mirrored = staged(tile, own * 2 + partly[me], limit), other = unused;
    hit first, copy;
    bool hits = intersects(in[me], &first);
    copy = first;
    out[me] = (7 - me < *limit ? mirrored : 0) + (hits ? copy.t : -1);
}
//! kernel trace
//! global 8
//! local 8
//! arg buffer float 8 iota
//! arg buffer float 8 uninit
//! arg buffer int 1 values=5
//! arg buffer float 8 zero
//! unordered
