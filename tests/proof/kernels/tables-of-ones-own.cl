//? i < 256; i++) own => i < 255; i++) own: INITIALISED
//? 0, 8; => 0, 9;: IN_BOUNDS
//? all[get_local_id(0)] => all[get_local_id(0) / 2]: RACE_FREE
//! kernel stir
//! global 64
//! local 8
//! arg buffer uint 64 iota
static uint low_byte(uint value) {
    uint byte = 0;
    __asm__("bfe.u32 %0, %1, 0, 8;" : "=r"(byte) : "r"(value));
    return byte;
}
kernel void stir(global uint *state) {
    local uint all[8][256];
    local uint *own = all[get_local_id(0)];
    uint value = state[get_global_id(0)];
    for (int i = 0; i < 256; i++) own[i] = value * i;
    for (int i = 0; i < 1000; i++) own[i & 255] = value += own[low_byte(value)];
    state[get_global_id(0)] = value;
}
