/* The types of a lifted kernel. Integers have no sign and pointers no target, as operations say what they mean.
 * Scalars, vectors and pointers exist once each, so they compare by address. */
#pragma once

#include "common/facts.h"

enum type_kind {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_POINTER,
    TYPE_EVENT,
    TYPE_VECTOR,
    TYPE_ARRAY,
    TYPE_STRUCT
};

enum { POINTER_SIZE = 8 };

struct type {
    enum type_kind kind;
    int64_t size, alignment;
    enum address_space space;   /* of a pointer */
    int64_t count;              /* of lanes, elements or members */
    const struct type *element; /* of a vector or an array */
    const struct type **members;
    int64_t *offsets;
    int64_t leaves; /* the scalars and pointers in it */
    bool is_packed, holds_pointer;
    bool hides_padding;    /* which of its bytes are data is not known, */
    bool starts_with_data; /* but perhaps of the first */
};

const struct type *type_scalar(enum type_kind kind, int64_t size);
const struct type *type_pointer(enum address_space space);
const struct type *type_vector(const struct type *element, int64_t count);
const struct type *type_array(const struct type *element, int64_t count);
/* Keeps `members`. */
struct type *type_struct(const struct type **members, int64_t count, bool is_packed);
/* Bytes that hide their padding. */
const struct type *type_bytes(int64_t count, bool starts_with_data);

/* A lane, an element or a member, and where it starts. Refuses an index that the type does not have. */
const struct type *type_part(const struct type *type, int64_t index, int64_t *offset);

static inline const struct type *type_bool(void) { return type_scalar(TYPE_BOOL, 1); }
static inline const struct type *type_void(void) { return type_scalar(TYPE_VOID, 0); }
static inline const struct type *type_integer(int64_t size) { return type_scalar(TYPE_INTEGER, size); }
static inline bool type_is_aggregate(const struct type *type) { return type->kind >= TYPE_ARRAY; }
static inline const struct type *type_lane(const struct type *type) {
    return type->kind == TYPE_VECTOR ? type->element : type;
}

/* In OpenCL C. `type` is no aggregate. */
const char *type_name(const struct type *type);
const char *type_signed_name(const struct type *type);
const char *space_name(enum address_space space);
