/* The kinds of finding. Their names are part of the interface; their order is not. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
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
#define KINDS_ALL (KIND_BIT(KIND_COUNT) - 1)
#define KINDS_BY_DEFAULT (KINDS_ALL & ~KIND_BIT(KIND_SHIFT_WRAPS))
/* What is checked inside a kernel, as opposed to between commands. */
#define KINDS_IN_KERNEL (KIND_BIT(KIND_BAD_TRANSFER) - 1)
#define KINDS_OF_RACE                                                                                                  \
    (KIND_BIT(KIND_DATA_RACE) | KIND_BIT(KIND_SAME_VALUE_RACE) | KIND_BIT(KIND_MISSING_FENCE) |                        \
     KIND_BIT(KIND_VECTOR_LANE_SHARING))

const char *kind_name(enum kind kind);
bool kind_is_error(enum kind kind);
const char *kind_meaning(enum kind kind);

/* The kind of that name in any letter case, or KIND_COUNT. */
enum kind kind_named(const char *name, size_t length);
/* Reads names, or "all", separated by commas. Returns NULL, or where in `list` an unknown name starts. */
const char *kinds_parse(const char *list, kind_set *set);
