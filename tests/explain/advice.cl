// Faults in local memory, each of which needs other advice.
//! kernel advice
//! global 16
//! local 16
//! arg buffer int 16 iota
kernel void advice(global int *data) {
    local int parted[16], branched[16], stepped[16], summed[16], partial[16];
    local int brief[15];
    int rows[2][4] = {{0}};
    int i = get_local_id(0);
    branched[i] = stepped[i] = summed[i] = i;
    if (i < 12) partial[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    parted[i] = i;
    int sum = parted[15 - i];
    if (i < 8) branched[i] = 1;
    else branched[i - 1] = 2;
    if (i) stepped[i] += stepped[i - 1];
    if (i <= 8) summed[i] += summed[i + 8];
    brief[i] = i;
    for (int k = 0; k <= 4; k++) sum += rows[0][k];
    data[i] = sum + partial[i];
}
