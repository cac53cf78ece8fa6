//? out[i] => out[get_local_id(0)]: RACE_FREE
//? out[i] => out[i + get_group_id(0)]: IN_BOUNDS
//! kernel flat
//! global 7000
//! arg buffer int 7000 uninit
//! arg buffer int 7000 iota
//! arg uint 100
kernel void flat(global int *out, global const int *in, uint width) {
    size_t i = get_global_id(0), row = i / width, column = i % width;
    out[i] = in[column * 70 + row];
    out[row * width + column] += 1;
}
