//? int 192 => int 200: CONVERGENT
//? counts[get_group_id(0)] => counts[lane % 4]: CONVERGENT
//? buffer int 4 iota => same 0: CONVERGENT
//! kernel agree
//! global 256
//! local 64
//! arg buffer int 256 zero
//! arg buffer int 4 iota
//! arg int 192
kernel void agree(global int *data, global const int *counts, int n) {
    local int s[64];
    int i = get_global_id(0), lane = get_local_id(0);
    if (i >= n) return;
    for (int round = 0; round < counts[get_group_id(0)]; round++) {
        s[lane] = data[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        data[i] = s[(lane + 1) % 64];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
