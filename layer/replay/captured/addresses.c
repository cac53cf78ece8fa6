#include "layer/replay/captured/addresses.h"

#include <stdlib.h>
#include <string.h>

enum { PLACE_OF_INDEX = 48 };

struct moves *moves_of(const json_t *memory) {
    struct moves *moves = calloc(1, sizeof *moves + json_array_size(memory) * sizeof *moves->at);
    for (size_t i = 0; moves && i < json_array_size(memory); i++) {
        const json_t *entry = json_array_get(memory, moves->count++);
        if (has_field(entry, "address"))
            moves->at[i] = (struct move){(uint64_t)get_number(entry, "address"), (uint64_t)(i + 1) << PLACE_OF_INDEX,
                                         (uint64_t)get_number(entry, "size")};
    }
    return moves;
}

void moves_reverse(struct moves *moves) {
    for (struct move *move = moves->at; move < moves->at + moves->count; move++)
        *move = (struct move){move->to, move->from, move->size};
}

/* The end of one allocation may be the start of the next, which then has it. */
static const struct move *move_for(const struct moves *moves, uint64_t address) {
    const struct move *ending = NULL;
    for (const struct move *move = moves->at; move < moves->at + moves->count; move++) {
        if (address - move->from < move->size) return move;
        if (move->size && address - move->from == move->size) ending = move;
    }
    return ending;
}

void moves_apply(const struct moves *moves, unsigned char *bytes, size_t size) {
    uint64_t lowest = UINT64_MAX, highest = 0, address = 0;
    for (const struct move *move = moves->at; move < moves->at + moves->count; move++) {
        if (move->size && move->from < lowest) lowest = move->from;
        if (move->size && move->from + move->size > highest) highest = move->from + move->size;
    }
    for (size_t at = 0; highest && at + sizeof address <= size; at++) {
        memcpy(&address, bytes + at, sizeof address);
        const struct move *move = address >= lowest && address <= highest ? move_for(moves, address) : NULL;
        if (!move) continue;
        address += move->to - move->from;
        memcpy(bytes + at, &address, sizeof address);
        at += sizeof address - 1;
    }
}
