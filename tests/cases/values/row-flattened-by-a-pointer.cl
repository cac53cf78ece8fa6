// Correct: a pointer walks the whole array, one row's end is only pointed at, and a trailing array of one stands for more.
typedef struct { int count; int items[1]; } list;
kernel void walk(global const list *in, global int *out) {
    int grid[3][4], me = get_global_id(0), sum = 0;
    int *first = (int *)grid;
    for (int k = 0; k < 12; k++) first[k] = k + in->items[me];
    for (int *at = &grid[me % 3][0]; at < &grid[me % 3][in->count]; at++) sum += *at;
    out[me] = sum;
}
//! kernel walk
//! global 8
//! arg buffer int 9 values=4
//! arg buffer int 8 zero
