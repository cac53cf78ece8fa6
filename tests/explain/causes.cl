// A fault of each cause that clsan names, and some that must get none. `// cause: KIND` marks the line that is
// blamed for the buffer in the word after it.
//! kernel causes
//! global 16 8
//! local 8 2
//! arg buffer int 128 zero
//! arg buffer int 128 zero
//! arg buffer int 128 zero
//! arg buffer int 128 zero
//! arg buffer int 128 zero
//! arg buffer int 128 zero
//! arg buffer int 128 zero
//! arg buffer int 128 zero
//! arg buffer int 128 zero
//! arg buffer int 128 zero
//! arg buffer int 128 zero
//! arg buffer int 128 iota
//! arg buffer int 128 iota
//! arg buffer int 128 iota
//! arg int 16
//! arg int 8
//! arg float 0.5
int fetch(global const int *from, int at) { return from[at]; }
int pair(global const int *from, int at) { return fetch(from, at) + fetch(from, at + 3); }

kernel void causes(global int *wide, global int *narrow, global int *loose, global int *below, global int *small,
                   global int *shifted, global int *untested, global int *shared, global int *tested, global int *hashed,
                   global int *scattered, global const int *where, global const int *called, global const int *rounds,
                   int width, int height, float scale) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    int i = y * width + x; // cause: missing-bound untested
    wide[y * (width + 1) + x] = i;    // cause: wrong-stride wide
    narrow[y * height + x] = i;       // cause: wrong-stride narrow
    int sum = 0;
    for (int k = 0; k <= 128; k++)    // cause: loose-bound loose
        sum += loose[k];
    uint before = i - 1;              // cause: overflow below
    sum += below[before];
    char tiny = i + 2;                // cause: overflow small
    if (i > 2) sum += small[tiny - 2];
    int twice = i << width * 2 + 1;   // cause: wrapped-shift shifted
    sum += shifted[twice];
    int next = i + 9;
    shared[get_local_id(0) + 16 * y] = i; // cause: missing-id shared
    int target = where[i];            // cause: missing-bound scattered
    scattered[target + 1] = i;
    sum += hashed[(i * 2654435761u) % 131];
    sum += pair(called, 0) + pair(called, min(i, 125)); // cause: loose-bound called
    for (int k = 0; k < 3000000 && !i; k++) sum += rounds[k == 2999999 ? 128 : 0];
    tested[i] = sum + untested[next] * scale;
}
