// NVIDIA's compiler takes such a pointer for a private one, and any other that names no space for a generic one.
//! kernel k
//! global 4
//! arg buffer int 4 iota
kernel void k(global int *out) {
    int me = get_global_id(0), own[4] = {1, 2, 3, 4};
    __typeof__(&own[0]) first = own, last;
    last = first + 3;
    out[me] = first[out[me]] + last[-me];
}
