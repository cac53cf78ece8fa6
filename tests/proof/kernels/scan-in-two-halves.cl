//? to * 256 + lane] = s[from => from * 256 + lane] = s[from: RACE_FREE
//? lane >= gap => lane >= gap - 1: IN_BOUNDS
//! kernel scan
//! global 4096
//! local 256
//! arg buffer int 4096 iota
kernel void scan(global int *data) {
    local int s[512];
    int lane = get_local_id(0), from = 0;
    s[lane] = data[get_global_id(0)];
    for (int level = 0; level < 8; level++) {
        int gap = 1 << level, to = gap == 1 ? 1 : 1 - from;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane >= gap) s[to * 256 + lane] = s[from * 256 + lane] + s[from * 256 + lane - gap];
        else s[to * 256 + lane] = s[from * 256 + lane];
        from = 1 - from;
    }
    data[get_global_id(0)] = s[lane];
}
