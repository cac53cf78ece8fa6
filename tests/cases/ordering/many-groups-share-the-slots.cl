// One group in thousands races in local memory, by its data. The shadow's slots are used many times over.
//! kernel bins
//! global 32768
//! local 8
//! arg buffer int 32768 iota
__kernel void bins(__global int *data) {
    __local int stage[8];
    int i = get_global_id(0), value = data[i];
    stage[value == 30001 ? 0 : value % 8] = value;  // expect: data-race
    barrier(CLK_LOCAL_MEM_FENCE);
    data[i] = stage[0];
}
