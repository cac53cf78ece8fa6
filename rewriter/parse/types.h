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
    TYPE_BLOCK,
    TYPE_OTHER /* its values are only passed around, as far as clsan knows */
};

struct type {
    enum type_kind kind;
    enum address_space space; /* where a thing of this type lives */
    bool is_signed, is_const, is_volatile;
    bool is_union, is_gnu_vector, is_reference, is_cpp_enum;
    bool has_attributes; /* some typedef on the way to it has, which `name` leaves out */
    int64_t size;
    int64_t alignment, named_alignment; /* as its typedefs have it, and as `name` does */
    const struct type *element;         /* of a vector or an array, or a pointer's target */
    int64_t count;
    const char *name; /* what goes in front of a variable's name, without the qualifiers above */
    CXType clang;
};

/* Refuses a type that is not modelled. */
const struct type *type_from(struct unit *unit, CXType clang);
/* Whether the kind is listed as modelled or as refused. */
bool type_kind_is_decided(enum CXTypeKind kind);
/* libclang gives a parameter that is written as an array that type, and so every value made from it. */
const struct type *type_decayed(const struct type *type);

const struct type *type_pointing_at(const struct type *target);

bool type_is_integer(const struct type *type);
/* long long, which has 128 bits in OpenCL. It is TYPE_OTHER, since no proof can follow it. */
bool type_is_wide_integer(const struct type *type);
/* The type of an array's elements, through all of its dimensions; any other type itself. */
static inline const struct type *type_innermost(const struct type *type) {
    while (type->kind == TYPE_ARRAY) type = type->element;
    return type;
}
/* With its address space and qualifiers, as the target of a pointer. */
const char *type_qualified(const struct type *type);
const char *type_pointer_to(const struct type *target);
/* Whether a pointer is anywhere in it, in any member of a union too. */
bool type_holds_pointer(struct unit *unit, const struct type *type);
/* A letter for each byte, as twin_parameter describes. In a union, only the bytes of every member are not padding. */
char *type_layout(struct unit *unit, const struct type *type);
