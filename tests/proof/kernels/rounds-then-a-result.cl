//? barrier(CLK_LOCAL_MEM_FENCE); /* stored */ => ;: RACE_FREE
//! kernel relax
//! global 256
//! local 64
//! arg buffer float 256 iota
//! arg int 1000
kernel void relax(global float *data, int rounds) {
    local float now[64], next[64];
    int lane = get_local_id(0);
    now[lane] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int round = 0; round < rounds; round++) {
        next[lane] = now[(lane + 1) & 63] + now[(lane + 63) & 63];
        barrier(CLK_LOCAL_MEM_FENCE);
        now[lane] = next[63 - lane];
        barrier(CLK_LOCAL_MEM_FENCE); /* stored */
    }
    data[get_global_id(0)] = now[0] + next[0];
}
