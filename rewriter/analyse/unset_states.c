/* The bytes that are surely set, and the accesses that test and change them. */
#include "rewriter/analyse/unset_run.h"

#include <string.h>

struct state *state_new(struct run *run, size_t value_count) {
    size_t size = sizeof(struct state) + run->words * sizeof(uint64_t);
    struct state *state = g_malloc0(size + value_count * sizeof(struct known));
    run->spent += (long)((run->words + value_count) / 64);
    state->value_count = value_count;
    state->values = (struct known *)(state->set + run->words);
    return state;
}

struct state *state_with(struct run *run, const struct state *from, size_t value_count, const struct known *values) {
    if (!from) return NULL;
    struct state *state = state_new(run, value_count);
    memcpy(state->set, from->set, run->words * sizeof(uint64_t));
    if (values) memcpy(state->values, values, value_count * sizeof *values);
    return state;
}

struct state *state_copy(struct run *run, const struct state *from) {
    return from ? state_with(run, from, from->value_count, from->values) : NULL;
}

void state_join(const struct run *run, struct state **to, struct state *more) {
    if (!*to) *to = state_taken(&more);
    if (!more) return;
    for (size_t i = 0; i < run->words; i++) (*to)->set[i] &= more->set[i];
    for (size_t i = 0; i < more->value_count; i++) (*to)->values[i] = known_either((*to)->values[i], more->values[i]);
    g_free(more);
}

struct known *known_value_of(const struct run *run, const struct variable *variable) {
    size_t position =
        variable && !variable->address_taken ? GPOINTER_TO_SIZE(g_hash_table_lookup(run->positions, variable)) : 0;
    return position && run->now && variable->function == run->frame->function ? &run->now->values[position - 1] : NULL;
}

static bool is_set(const struct state *state, size_t bit) { return state->set[bit / 64] >> bit % 64 & 1; }

/* A variable's bits begin a word. */
static bool is_wholly_set(const struct state *state, size_t first, size_t size) {
    for (size_t bit = first; bit < first + size; bit += 64)
        if (~state->set[bit / 64] << (64 - MIN(first + size - bit, 64))) return false;
    return true;
}

void add_suspect(struct node *reader, struct variable *variable) {
    if (!reader->unset.suspects) reader->unset.suspects = g_ptr_array_new();
    if (!g_ptr_array_find(reader->unset.suspects, variable, NULL)) g_ptr_array_add(reader->unset.suspects, variable);
}

/* `layout` has a letter for each byte from `at` on. Those that are padding, or outside the variable, are left alone. */
static void touch(struct run *run, struct node *reader, struct variable *variable, int64_t at, const char *layout,
                  size_t size) {
    size_t first = GPOINTER_TO_SIZE(g_hash_table_lookup(run->first_bits, variable));
    run->spent += (long)(size / 16);
    if (first && run->now && !is_wholly_set(run->now, first - 1, (size_t)variable->type->size))
        run->eldest = MIN(run->eldest, (long)GPOINTER_TO_SIZE(g_hash_table_lookup(run->births, variable)));
    for (int64_t i = MAX(-at, 0); first && run->now && i < (int64_t)size && at + i < variable->type->size; i++) {
        size_t bit = first - 1 + (size_t)(at + i);
        if ((layout && layout[i] == '.') || is_set(run->now, bit)) continue;
        if (reader) {
            add_suspect(reader, variable);
            return;
        }
        run->now->set[bit / 64] |= (uint64_t)1 << bit % 64;
    }
}

static bool holds_union(CXType type);

static enum CXVisitorResult find_union(CXCursor field, CXClientData found) {
    *(bool *)found = holds_union(clang_getCursorType(field));
    return *(bool *)found ? CXVisit_Break : CXVisit_Continue;
}

static bool holds_union(CXType type) {
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_ConstantArray) return holds_union(clang_getArrayElementType(type));
    bool found = type.kind == CXType_Record && clang_getTypeDeclaration(type).kind == CXCursor_UnionDecl;
    if (type.kind == CXType_Record && !found) clang_Type_visitFields(type, find_union, &found);
    return found;
}

/* NULL if all of its bytes count. What a layout calls padding in a union is data for some member. */
static char *data_of(struct unit *unit, const struct type *type) {
    return holds_union(type->clang) ? NULL : type_layout(unit, type);
}

/* An access at an offset that is not known needs all the bytes that it may reach, and sets none. */
static void read_within(struct run *run, struct node *reader, struct known address) {
    if (!g_hash_table_contains(run->first_bits, address.base)) return;
    g_autofree char *layout = data_of(address.base->unit, address.base->type);
    int64_t at = CLAMP(address.at, 0, address.base->type->size), end = CLAMP(address.end, at, address.base->type->size);
    touch(run, reader, address.base, at, layout ? layout + at : NULL, (size_t)(end - at));
}

/* Which of its bytes an access to an lvalue takes; NULL for all. Moves `*lvalue` to the vector that it is part of. */
static char *layout_of(const struct run *run, const struct node **lvalue) {
    const struct type *type = (*lvalue)->type;
    if ((*lvalue)->kind != NODE_SWIZZLE)
        return type->kind == TYPE_RECORD || type->kind == TYPE_VECTOR ? data_of(run->frame->function->unit, type)
                                                                      : NULL;
    uint32_t lanes = swizzle_lanes(*lvalue, lvalue);
    type = (*lvalue)->type;
    char *layout = g_strnfill((gsize)type->size, '.');
    for (int64_t i = 0; i < type->size; i++)
        if (lanes >> i / type->element->size & 1) layout[i] = '-';
    return layout;
}

void run_memory_access(struct run *run, struct node *node, struct known address, bool reads) {
    struct node *place = reads ? place_read(node) : place_written(node);
    if (place && (!reads || node->kind == NODE_BUILTIN || type_has_marks(node->type) || node->type->is_gnu_vector))
        run_place(run, node, place, address, reads);
}

void run_place(struct run *run, struct node *node, struct node *place, struct known address, bool reads) {
    if (address.kind == KNOWN_ADDRESS && g_hash_table_contains(run->first_bits, address.base)) {
        const struct node *whole = place;
        bool copies_all = !reads && place->type->kind == TYPE_RECORD;
        g_autofree char *layout = place->is_lvalue && !copies_all ? layout_of(run, &whole) : NULL;
        touch(run, reads ? node : NULL, address.base, address.at, layout,
              (size_t)(place->is_lvalue ? whole->type->size : node->builtin->size));
    }
    if (reads && address.kind == KNOWN_WITHIN) read_within(run, node, address);
    if (!reads || address.base) return;
    EACH (struct variable, object, objects_at(run->kernel, place))
        read_within(run, node, (struct known){KNOWN_WITHIN, object, 0, object->type->size});
}
