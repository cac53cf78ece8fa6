// One level of a search through a graph: whoever claims a node with an atomic becomes its parent.
// Small: 2097152=8192 16777216=65536
//! kernel frontier
//! global 2097152
//! local 256
//! arg buffer uint 2097152 zero
//! arg buffer uint 2097152 zero
//! arg buffer uint 16777216 random=2097152
//! arg uint 1 rising
//! unordered
__kernel void frontier(__global uint *level, __global uint *parent, __global const uint *edges, uint now) {
    uint node = get_global_id(0), nodes = get_global_size(0);
    if ((node + now) % 4) return;
    for (uint edge = 0; edge < 8; edge++) {
        uint next = edges[edge * nodes + node];
        if (atomic_max(&level[next], now) < now) parent[next] = node;
    }
}
