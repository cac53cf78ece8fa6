// The search runs off the buffer, where every load gives 0. The launch must still end.
//! kernel search
//! global 2
//! arg buffer int 16 iota
//! arg buffer int 2 zero
__kernel void search(__global const int *text, __global int *found) {
    int at = 0;
    while (text[at] != 33) at++;  // expect: out-of-bounds
    found[get_global_id(0)] = at;
}
