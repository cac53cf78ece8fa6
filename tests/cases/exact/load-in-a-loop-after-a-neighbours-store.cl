// A generated kernel. Its last load, in a loop, must see what a neighbour stored before the barrier.
kernel void k(global const int *in2, global int *out3, global char *out4, uint n6, global uint *result10) {
    int mate = get_local_id(0);
    int group = get_group_id(0);
    int me = get_global_id(0);
    uint sum = 1;
    for (int a0 = 0; a0 < 2; a0++) {
        if (a0 || !(((group % 2 + 2) > 1))) continue;
        int v1 = me;
        vstore2(vload2(v1, in2).yx, v1, out3);
        long a5 = (me * 4);
        (void)((me < (int)n6 - 1) && a5--);
        ptrdiff_t v7 = a5;
        out4[v7] = ((ulong)(uint)sum * (uint)((char)sum * (ushort)140));
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        int4 a8 = (int4)((int2)((int)(me - mate + (7 - mate))), 0, (int)((me - mate + (7 - mate)) * 4));
        int v9 = a8.wzyx.s0;
        sum -= (ulong)(&out4[1])[(int)v9 - 1];
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    result10[me] = sum;
}
//! kernel k
//! global 8
//! local 8
//! arg buffer int 16 values=8,76,16,50,13,68,56,0,51,72,57
//! arg buffer int 16 values=20,70,92,78,9,10,70
//! arg buffer char 29 values=18,83,57,59,25,23,98,94,14,97,78
//! arg uint 1
//! arg buffer uint 8 values=27,85,3,8,88,20,8,12,58,28,20
