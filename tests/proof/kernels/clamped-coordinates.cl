//? 0, 7) => 0, 8): IN_BOUNDS
//? max(at - 1, 0) => min(at - 1, 0): IN_BOUNDS
//! kernel shift
//! global 8 8
//! local 4 4
//! arg buffer float 64 iota
//! arg buffer float 64 uninit
kernel void shift(global const float *from, global float *to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1)), after = clamp(at + 1, 0, 7), before = max(at - 1, 0);
    to[at.y * 8 + at.x] = from[after.y * 8 + after.x] - from[before.y * 8 + before.x];
}
