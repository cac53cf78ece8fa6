//? int 256 iota => int 255 iota: IN_BOUNDS
//? & 15 => & 16: IN_BOUNDS
//? key >= 0 && =>  : IN_BOUNDS
//? (uint)key % 200 => key % 200: IN_BOUNDS
//! kernel look
//! global 1024
//! local 64
//! arg buffer int 1024 iota
//! arg buffer int 256 iota
constant int primes[16] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53};
kernel void look(global int *data, constant int *table) {
    int key = data[get_global_id(0)], sum = table[(uchar)key] + table[(uint)key >> 24] + primes[key >> 3 & 15];
    if (key >= 0 && key < 100) sum += table[key];
    data[get_global_id(0)] = sum + table[(uint)key % 200] + data[data[get_global_id(0)] * 0 + get_global_id(0)];
}
