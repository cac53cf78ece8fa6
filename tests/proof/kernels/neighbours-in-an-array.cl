//? {0, EAST => {-31, EAST: IN_BOUNDS
//? q * n + => : RACE_FREE
//? *to = (from + n) % n => *to = (from + n) % (n - 1): RACE_FREE
//? wrap(&at[q], => if (cells[0] > 0) wrap(&at[q],: IN_BOUNDS
//! kernel stream
//! global 30
//! local 6
//! arg buffer float 90 iota
//! arg int 30
enum { EAST = 1 };
constant int steps[3] = {0, EAST, -1};
static void wrap(int *to, int from, int n) { *to = (from + n) % n; }
kernel void stream(global float *cells, int n) {
    int at[3];
    for (int q = 0; q < 3; q++) wrap(&at[q], get_global_id(0) + steps[q], n);
    for (int q = 0; q < 3; q++) cells[q * n + at[q]] += 1;
}
