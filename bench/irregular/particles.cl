// Moves particles through a field, which each reads where it has got to. So no launch has the last one's addresses.
// Small: 4194304=16384 8388608=32768
//! kernel drift
//! global 4194304
//! local 128
//! arg buffer float 8388608 random=1000
//! arg buffer float 2097152 random=3
__kernel void drift(__global float2 *position, __global const float2 *field) {
    float2 at = position[get_global_id(0)];
    for (int step = 0; step < 4; step++) {
        at = at + field[(int)at.y * 1024 + (int)at.x];
        if (at.x >= 1000) at.x -= 1000;
        if (at.y >= 1000) at.y -= 1000;
    }
    position[get_global_id(0)] = at;
}
