// Correct: nameless structs, unions, arrays in structs, enums, bools, literals and structs passed by value.
//! kernel sorts
//! global 4
//! arg buffer int 32 iota
//! arg buffer int 4 zero
typedef enum { LOW, HIGH } Level;
typedef struct {
    union { int whole; short halves[2]; };
    struct { char tag; bool flag; } small;
    Level level;
    int list[5];
} Item;
__constant struct { int weights[3]; } table = {{3, 5, 7}};
__constant char digits[] = "0123";
Item changed(Item item, int i) {
    item.list[i] = -1;
    return item;
}
__kernel void sorts(__global Item *items, __global int *out) {
    int i = get_global_id(0);
    items[i].halves[1] = table.weights[i % 3] + digits[i] + "wxyz"[i];
    items[i].small.flag = i > 1;
    items[i].level = HIGH;
    items[i] = changed(items[i], i);
    switch (items[i].level) {
    case HIGH: out[i] = changed(items[i], 4).list[i + 1] + (int[]){i, 2}[i % 2]; break;
    default: goto done;
    }
    out[i] += items[i].small.flag ? items[i].whole ?: 1 : sizeof(Item);
done:;
}
