// On NVIDIA a pointer with no address space is generic, although no macro says so. The twin's own must stay private.
kernel void k(global long *out, int n) {
    private long table[] = {76, 16, 23};
    private long *const last = table + 2, *past = last + n;
    past[-1] = 5; // expect: out-of-bounds
    out[get_global_id(0)] = table[get_global_id(0) % 3];
}
//! kernel k
//! global 4
//! arg buffer long 4 zero
//! arg int 2
