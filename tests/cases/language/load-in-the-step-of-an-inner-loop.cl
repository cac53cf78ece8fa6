// Loops that are left by a goto and a continue, with a load in the step. On an H100 its twin does not end.
//! kernel k
//! global 16
//! local 16
//! offset 0
//! arg buffer int 16 values=20,58,37,57,91
//! arg buffer uchar 92 values=30,36,28,51,53
//! arg int 16
//! arg buffer int 48 values=47,49,44,76,14,23,12
//! arg buffer uint 64 values=77,29,57,30,13,11,38,73,3,28,94
typedef struct { uint cells[3]; short low, high; } Row;
kernel void k(global const int *in7, constant Row *in8, int n9, global int *out13, global uint *result14) {
    int me = get_global_id(0) - 0;
    uint sum = 1;
    int v0 = (me % 3);
    for (int i1 = 0; i1 < 9; i1++) {
        if (i1 == v0) goto a2;
        int a3 = me;
        for (int b4 = 0; b4 < 2; b4++) {
            switch (b4) {
            case 0: continue;
            case 1: break;
            }
            (a3 = a3);
        }
        int v5 = a3;
        for (int a6 = 0; a6 < 2; sum += in7[v5 + a6++])
            if ((me & 1)) continue;
    }
    a2:;
    ulong a10 = me;
    (a10 /= 3UL);
    sum += (uint)in8[a10].cells[2];
    int v11 = as_ushort2((uint)me << 16).y;
    global int *a12 = out13 + 3 * v11;
    *a12++ = 1;
    *a12++ = 2;
    *a12 = a12[-1] + a12[-2];
    result14[((me * 4) + sizeof(char[3]))] = sum;
}
