// Correct: many sites between barriers, in the largest group that PoCL has, whose stack must hold them all.
//! driver pocl
//! kernel turn
//! global 4096
//! local 4096
//! arg buffer int 4096 iota
#define STEP(k) stage[(at + k) % 4096] += k; barrier(CLK_LOCAL_MEM_FENCE);
__kernel void turn(__global int *data) {
    __local int stage[4096];
    int at = data[get_global_id(0)];
    stage[at] = at;
    barrier(CLK_LOCAL_MEM_FENCE);
    STEP(1) STEP(2) STEP(3) STEP(4) STEP(5) STEP(6) STEP(7) STEP(8) STEP(9) STEP(10) STEP(11) STEP(12)
    data[get_global_id(0)] = stage[at];
}
