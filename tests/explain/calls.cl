// Loads that overrun in helpers with several callers. The indices of the first come through local memory, so only the
// device can say which call it was. The second overruns by way of two calls, and the host finds the one that is reported.
//! kernel calls
//! global 8
//! local 8
//! arg buffer int 8 zero
//! arg buffer int 8 iota
//! arg buffer int 8 iota
int fetch(global const int *from, int at) { return from[at]; }
int peek(global const int *from, int at) { return from[at]; }

kernel void calls(global int *out, global const int *first, global const int *second) {
    local int order[8];
    int i = get_local_id(0);
    order[i] = 7 - i;
    barrier(CLK_LOCAL_MEM_FENCE);
    int at = order[(i + 1) % 8], sum = 0;
    sum += fetch(first, at);
    sum += fetch(first, at / 2);
    sum += fetch(first, fetch(first, at) + 1); // the first's call
    sum += fetch(first, 7 - at);
    sum += peek(second, i);
    sum += peek(second, i + (i == 7) * 20);
    sum += peek(second, i + (i == 7)); // the second's lowest
    out[i] = sum;
}
