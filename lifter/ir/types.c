#include "lifter/ir/types.h"

#include "lifter/ir/refuse.h"

#include <glib.h>
#include <sys/param.h>

enum { WIDEST_SCALAR = 8, MOST_LANES = 16 };
static const int64_t largest_type = (int64_t)1 << 40;

static struct type scalars[TYPE_VECTOR][WIDEST_SCALAR + 1];

const struct type *type_scalar(enum type_kind kind, int64_t size) {
    scalars[kind][size] = (struct type){.kind = kind, .size = size, .alignment = MAX(size, 1), .leaves = size != 0};
    return &scalars[kind][size];
}

const struct type *type_pointer(enum address_space space) {
    static struct type pointers[AS_GENERIC + 1];
    pointers[space] =
        (struct type){TYPE_POINTER, POINTER_SIZE, POINTER_SIZE, space, .leaves = 1, .holds_pointer = true};
    return &pointers[space];
}

const struct type *type_vector(const struct type *element, int64_t count) {
    static struct type vectors[TYPE_POINTER][WIDEST_SCALAR + 1][MOST_LANES + 1];
    bool is_known = count == 2 || count == 3 || count == 4 || count == 8 || count == MOST_LANES;
    if (!is_known || element->kind == TYPE_VOID || element->kind >= TYPE_POINTER)
        refuse("the SPIR-V has an OpTypeVector that OpenCL C lacks, which clsan does not model");
    int64_t size = element->size * (count + (count == 3));
    struct type *vector = &vectors[element->kind][element->size][count];
    *vector = (struct type){TYPE_VECTOR, size, size, .count = count, .element = element, .leaves = count};
    return vector;
}

static struct type *made(struct type type) { return g_memdup2(&type, sizeof type); }

static _Noreturn void refuse_size(void) { refuse("a type in the SPIR-V is larger than the limit of 1 TiB"); }

const struct type *type_array(const struct type *element, int64_t count) {
    if (count < 0 || count > largest_type / MAX(element->size, 1)) refuse_size();
    return made((struct type){TYPE_ARRAY, element->size * count, element->alignment, .count = count, .element = element,
                              .leaves = element->leaves * count, .holds_pointer = element->holds_pointer,
                              .hides_padding = element->hides_padding});
}

const struct type *type_bytes(int64_t count, bool starts_with_data) {
    struct type type = *type_array(type_integer(1), count);
    type.hides_padding = true;
    type.starts_with_data = starts_with_data;
    return made(type);
}

struct type *type_struct(const struct type **members, int64_t count, bool is_packed) {
    struct type type = {TYPE_STRUCT,        .alignment = 1,        .count = count, .offsets = g_new(int64_t, count + 1),
                        .members = members, .is_packed = is_packed};
    for (int64_t i = 0; i < count; i++) {
        int64_t alignment = is_packed ? 1 : members[i]->alignment;
        type.offsets[i] = roundup(type.size, alignment);
        type.size = type.offsets[i] + members[i]->size;
        type.alignment = MAX(type.alignment, alignment);
        type.leaves += members[i]->leaves;
        type.holds_pointer |= members[i]->holds_pointer;
        type.hides_padding |= members[i]->hides_padding;
        if (type.size > largest_type) refuse_size();
    }
    type.size = roundup(type.size, type.alignment);
    return made(type);
}

const struct type *type_part(const struct type *type, int64_t index, int64_t *offset) {
    if (index < 0 || index >= type->count) refuse("the SPIR-V is invalid: an index leads out of its type");
    *offset = type->kind == TYPE_STRUCT ? type->offsets[index] : index * type->element->size;
    return type->kind == TYPE_STRUCT ? type->members[index] : type->element;
}

const char *space_name(enum address_space space) {
    static const char *const names[] = {[AS_NONE] = "",           [AS_GLOBAL] = "global",   [AS_LOCAL] = "local",
                                        [AS_PRIVATE] = "private", [AS_GENERIC] = "generic", [AS_CONSTANT] = "constant"};
    return names[space];
}

const char *type_name(const struct type *type) {
    static const char *const integers[] = {[1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong"};
    static const char *const floats[] = {[2] = "half", [4] = "float", [8] = "double"};
    switch (type->kind) {
    case TYPE_VOID: return "void";
    case TYPE_BOOL: return "bool";
    case TYPE_INTEGER: return integers[type->size];
    case TYPE_FLOAT: return floats[type->size];
    case TYPE_POINTER: return g_strdup_printf("%s uchar *", space_name(type->space));
    case TYPE_EVENT: return "event_t";
    case TYPE_VECTOR: return g_strdup_printf("%s%d", type_name(type->element), (int)type->count);
    default: refuse("the SPIR-V is invalid: an array or a struct stands where neither may");
    }
}

const char *type_signed_name(const struct type *type) {
    return type_name(type) + (type_lane(type)->kind == TYPE_INTEGER);
}
