// So many loads are checked by calls on a CPU, and one that overruns must still give 0 and its own line.
#define FOUR(at) (table[at] + table[at + 1] + table[at + 2] + table[at + 3])
#define TWENTY(at) (FOUR(at) + FOUR(at + 4) + FOUR(at + 8) + FOUR(at + 12) + FOUR(at + 16))
#define EIGHTY(at) (TWENTY(at) + TWENTY(at + 20) + TWENTY(at + 40) + TWENTY(at + 60))
kernel void sum(global int *out, global const int *table) {
    int i = get_global_id(0), first = table[i];
    int total = EIGHTY(first) + EIGHTY(first + 80) + EIGHTY(first + 160) + EIGHTY(first + 240);
    int beyond = table[first + 321]; // expect: out-of-bounds
    out[i + 8 * (i == 3 && beyond)] = total;
}
//! kernel sum
//! global 4
//! arg buffer int 4 zero
//! arg buffer int 324 iota
