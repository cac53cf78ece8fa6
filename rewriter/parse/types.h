/* OpenCL C's types, without their typedefs: sizes, address spaces, and a spelling that any driver accepts. */
#pragma once

#include "common/facts.h"
#include "rewriter/parse/unit.h"

enum type_kind {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_VECTOR,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_RECORD,
    TYPE_IMAGE,
    TYPE_SAMPLER,
    TYPE_OTHER
};

struct type {
    enum type_kind kind;
    enum address_space space; /* where a thing of this type lives */
    bool is_signed, is_const, is_volatile;
    int64_t size, alignment;
    const struct type *element; /* of a vector or an array, or a pointer's target */
    int64_t count;
    const char *name; /* one type specifier, without the qualifiers above */
    CXType clang;
};

const struct type *type_from(struct unit *unit, CXType clang);
/* libclang gives a parameter that is written as an array that type, and so every value made from it. */
const struct type *type_decayed(const struct type *type);

bool type_is_integer(const struct type *type);
/* With its address space and qualifiers, as the target of a pointer. */
const char *type_qualified(const struct type *type);
/* A letter for each byte, as twin_parameter describes. In a union, only the bytes of every member are not padding. */
char *type_layout(struct unit *unit, const struct type *type);
