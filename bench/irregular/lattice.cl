// A step of a lattice gas with 19 directions in a periodic box, streamed in place by the parity of the time.
// Small: 8000000=64000 152000000=1216000 200=40
//! kernel lattice
//! global 8000000
//! local 64
//! arg buffer float 152000000 random=9
//! arg buffer uchar 8000000 random=32
//! arg uint 200
//! arg uint 0 rising
enum { PAIRS = 9, DIRECTIONS = 2 * PAIRS + 1 };

static void around(uint at, uint side, uint *before, uint *after) {
    *before = (at + side - 1) % side;
    *after = (at + 1) % side;
}

static uint3 place_of(uint cell, uint side) {
    uint in_plane = cell % (side * side);
    uint3 place = {in_plane % side, in_plane / side, cell / (side * side)};
    return place;
}

static void find_neighbours(uint cell, uint side, uint *next) {
    const uint3 at = place_of(cell, side);
    uint west, east, south, north, down, up;
    around(at.x, side, &west, &east);
    around(at.y, side, &south, &north);
    around(at.z, side, &down, &up);
    const uint xs[PAIRS] = {east, at.x, at.x, east, east, at.x, east, east, at.x};
    const uint ys[PAIRS] = {at.y, north, at.y, north, at.y, north, south, at.y, north};
    const uint zs[PAIRS] = {at.z, at.z, up, at.z, up, up, at.z, down, down};
    for (uint pair = 0; pair < PAIRS; pair++) next[pair] = xs[pair] + (ys[pair] + zs[pair] * side) * side;
}

static size_t index_of(uint cell, uint direction) { return direction * get_global_size(0) + cell; }

__kernel void lattice(__global float *gas, __global const uchar *solid, uint side, uint time) {
    const uint cell = get_global_id(0);
    if (solid[cell] == 0) return;
    uint next[PAIRS];
    find_neighbours(cell, side, next);
    float here[DIRECTIONS], mean = 0;
    here[0] = gas[index_of(cell, 0)];
    for (uint pair = 0; pair < PAIRS; pair++) {
        here[2 * pair + 1] = gas[index_of(cell, time % 2 ? 2 * pair + 1 : 2 * pair + 2)];
        here[2 * pair + 2] = gas[index_of(next[pair], time % 2 ? 2 * pair + 2 : 2 * pair + 1)];
    }
    for (uint i = 0; i < DIRECTIONS; i++) mean += here[i] / DIRECTIONS;
    for (uint i = 0; i < DIRECTIONS; i++) here[i] += 0.6f * (mean - here[i]);
    gas[index_of(cell, 0)] = here[0];
    for (uint pair = 0; pair < PAIRS; pair++) {
        gas[index_of(next[pair], time % 2 ? 2 * pair + 2 : 2 * pair + 1)] = here[2 * pair + 1];
        gas[index_of(cell, time % 2 ? 2 * pair + 1 : 2 * pair + 2)] = here[2 * pair + 2];
    }
}
