/* The kinds of finding. Their names are part of the interface; their order is not. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum kind {
#define KIND(constant, ...) KIND_##constant,
#include "common/kinds.def"
#undef KIND
    KIND_COUNT
};

typedef uint32_t kind_set;
_Static_assert(KIND_COUNT < 31, "a set of kinds must fit a kind_set, and the constants below");

#define KIND_BIT(kind) ((kind_set)1 << (kind))
#define KINDS_ALL (KIND_BIT(KIND_COUNT) - 1)

enum { KIND_IS_OFF, KIND_IS_ON };
enum { KIND_IS_OF_MEMORY, KIND_IS_OF_RACE, KIND_IS_OF_VALUE, KIND_IS_ON_HOST };

// NOLINTBEGIN(bugprone-macro-parentheses, misc-redundant-expression, readability-duplicate-include): each adds a term
enum {
#define KIND(constant, symbol, name, severity, state, ...) | KIND_IS_##state << KIND_##constant
    KINDS_BY_DEFAULT = 0
#include "common/kinds.def"
    ,
#undef KIND
#define KIND(constant, symbol, name, severity, state, where, ...)                                                      \
    | (KIND_IS_##where == KIND_IS_OF_RACE) << KIND_##constant
    KINDS_OF_RACE = 0
#include "common/kinds.def"
    ,
#undef KIND
#define KIND(constant, symbol, name, severity, state, where, ...)                                                      \
    | (KIND_IS_##where == KIND_IS_OF_VALUE) << KIND_##constant
    KINDS_OF_VALUE = 0
#include "common/kinds.def"
    ,
#undef KIND
#define KIND(constant, symbol, name, severity, state, where, ...)                                                      \
    | (KIND_IS_##where != KIND_IS_ON_HOST) << KIND_##constant
    KINDS_IN_KERNEL = 0
#include "common/kinds.def"
#undef KIND
};
// NOLINTEND(bugprone-macro-parentheses, misc-redundant-expression, readability-duplicate-include)

const char *kind_name(enum kind kind);
bool kind_is_error(enum kind kind);
const char *kind_meaning(enum kind kind);

/* The kind of that name in any letter case, or KIND_COUNT. */
enum kind kind_named(const char *name, size_t length);
/* Reads names, or "all", separated by commas. Returns NULL, or where in `list` an unknown name starts. */
const char *kinds_parse(const char *list, kind_set *set);
