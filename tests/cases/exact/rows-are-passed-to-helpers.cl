// Pointers to arrays keep their address space in the twin.
//! kernel k
//! global 4 4
//! local 4 4
//! arg buffer int 16 zero
constant int weights[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
int across(local const int (*rows)[4], constant int by[][4], int x, int y) {
    return rows[x][y] * by[x & 1][y] +
           rows[x + 1][y]; // expect: out-of-bounds
}
kernel void k(global int (*out)[4]) {
    local int tile[4][4];
    int x = get_local_id(0), y = get_local_id(1);
    local int (*row)[4] = x < 9 ? tile + y : tile;
    (*row)[x] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[y][x] = across(tile, weights, x, y);
}
