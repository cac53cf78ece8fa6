//? at.x < size.x => at.x <= size.x: RACE_FREE
//? (int2)(1, 0) => (int2)(2, 0): IN_BOUNDS
//! kernel coordinates
//! global 112 64
//! local 16 16
//! arg buffer float 5000 uninit
//! arg buffer float 5001 iota
//! arg int2 0x3200000064
kernel void coordinates(global float *out, global const float *in, int2 size) {
    int2 at = (int2)(get_global_id(0), get_global_id(1)), next = at + (int2)(1, 0);
    if (at.x < size.x && at.y < size.y) out[at.y * size.x + at.x] = in[next.y * size.x + next.x];
}
