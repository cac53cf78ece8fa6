// A walk down a tree with a private stack, as a ray tracer's.
// Small: 1048576=1024
//! kernel walk
//! global 1048576
//! local 64
//! arg buffer float 1048576 zero
//! arg buffer float 262144 random=100
__kernel void walk(__global float *hit, __global const float2 *box) {
    int stack[24], top = 0, steps = 0;
    float ray = get_global_id(0) % 977 * 0.1f, best = 0;
    stack[top++] = 1;
    while (top > 0 && steps++ < 64) {
        int node = stack[--top];
        float2 b = box[node];
        if (node >= 65536) { best = fmax(best, b.x); continue; }
        if (ray < b.x + 60) stack[top++] = 2 * node;
        if (ray > b.y - 40) stack[top++] = 2 * node + 1;
    }
    hit[get_global_id(0)] = best;
}
