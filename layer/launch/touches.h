/* The lowest and the highest byte that a twin read, and wrote, through each argument. Those two were surely touched,
 * and nothing outside them was. */
#pragma once

#include "common/ranges.h"
#include "layer/process/record.h"

enum touches_state { TOUCHES_AWAITED, TOUCHES_KNOWN, TOUCHES_LOST };

struct touches {
    struct record record;
    _Atomic enum touches_state state; /* changes, once */
    struct {
        bool is_noted;
        struct range spans[2]; /* of its reads and its writes, from the start of the root; empty if it has none */
    } arguments[];
};
