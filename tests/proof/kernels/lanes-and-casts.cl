//? v[i].y => v[i ^ 1].y: RACE_FREE
//? flat + 4 * i => flat + 3 * i: ALIGNED
//? vload4(i, flat) => vload4(i, flat + 1): IN_BOUNDS
//! kernel lanes
//! global 64
//! local 16
//! arg buffer int 128 zero
//! arg buffer int 256 iota
kernel void lanes(global int2 *v, global const int *flat) {
    int i = get_global_id(0);
    v[i].x = vload4(i, flat).w;
    v[i].y = ((global const int4 *)(flat + 4 * i))->z;
}
