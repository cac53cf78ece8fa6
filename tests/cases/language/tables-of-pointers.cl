// Tables in constant memory point to strings and to arrays, and the second array is overrun.
//! kernel look_up
//! global 4
//! arg buffer int 4 zero
__constant char *__constant names[2] = {"x", "yy"};
__constant int odd[2] = {1, 3}, even[2] = {2, 4};
__constant int *__constant tables[2] = {odd, even};
__kernel void look_up(__global int *out) {
    int i = get_global_id(0);
    out[i] = names[i % 2][0] + tables[i % 2][1];
    out[i] += tables[1][i * 1000];  // expect: out-of-bounds
}
