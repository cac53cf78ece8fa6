/* The kinds of finding. Their names are part of the interface; their order is not. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum kind {
    KIND_OUT_OF_BOUNDS,
    KIND_DATA_RACE,
    KIND_SAME_VALUE_RACE,
    KIND_MISSING_FENCE,
    KIND_VECTOR_LANE_SHARING,
    KIND_BARRIER_DIVERGENCE,
    KIND_ACCESS_FLAGS,
    KIND_MISALIGNED_ACCESS,
    KIND_UNINITIALIZED_READ,
    KIND_SHIFT_WRAPS,
    KIND_BAD_TRANSFER,
    KIND_COMMAND_RACE,
    KIND_USE_AFTER_RELEASE,
    KIND_REPLAY_MISMATCH,
    KIND_COUNT
};

typedef uint32_t kind_set;

#define KIND_BIT(kind) ((kind_set)1 << (kind))
/* What is checked inside a kernel, as opposed to between commands. */
#define KINDS_IN_KERNEL (KIND_BIT(KIND_BAD_TRANSFER) - 1)
#define KINDS_OF_RACE                                                                                                  \
    (KIND_BIT(KIND_DATA_RACE) | KIND_BIT(KIND_SAME_VALUE_RACE) | KIND_BIT(KIND_MISSING_FENCE) |                        \
     KIND_BIT(KIND_VECTOR_LANE_SHARING))

const char *kind_name(enum kind kind);
bool kind_is_error(enum kind kind);
