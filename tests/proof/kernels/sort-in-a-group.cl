//? other > lane => other != lane: RACE_FREE
//? run <= 128 => run <= 256: IN_BOUNDS
//! kernel sort
//! global 4096
//! local 128
//! arg buffer uint 4096 random=99
kernel void sort(global uint *keys) {
    local uint s[128];
    uint lane = get_local_id(0);
    s[lane] = keys[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint run = 2; run <= 128; run <<= 1) {
        for (uint gap = run / 2; gap; gap /= 2) {
            uint other = lane ^ gap;
            if (other > lane && (s[lane] > s[other]) == !(lane & run)) {
                uint kept = s[lane];
                s[lane] = s[other];
                s[other] = kept;
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
    keys[get_global_id(0)] = s[lane];
}
