// Correct: one tile is fetched while the other is used, and each has its own event.
//! kernel stream
//! global 32
//! local 16
//! arg buffer float 1024 iota
//! arg buffer float 128 zero
__kernel void stream(__global const float4 *in, __global float4 *out) {
    __local float4 tiles[2][16];
    event_t ready[2];
    float4 sum = 0;
    in += get_group_id(0) * 128;
    ready[0] = async_work_group_copy(tiles[0], in, 16, 0);
    for (int k = 0; k < 8; k++) {
        if (k < 7) ready[~k & 1] = async_work_group_copy(tiles[~k & 1], in + 16 * (k + 1), 16, 0);
        wait_group_events(1, &ready[k & 1]);
        sum += tiles[k & 1][15 - get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sum;
}
