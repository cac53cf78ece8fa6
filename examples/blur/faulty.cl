/* Averages each value with its neighbour in the work-group. The barrier is missing. */
kernel void blur(global const float *in, global float *out) {
    local float tile[64];
    size_t i = get_local_id(0);
    tile[i] = in[get_global_id(0)];
    out[get_global_id(0)] = (tile[i] + tile[(i + 1) % 64]) / 2;
}
