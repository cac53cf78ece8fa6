//? int 32767 => int 32769: IN_BOUNDS
//! kernel wide
//! global 65536
//! local 256
//! arg buffer char 4294967296 zero
//! arg int 32767
kernel void wide(global char *out, int stride) { out[(int)get_global_id(0) * stride] = 1; }
