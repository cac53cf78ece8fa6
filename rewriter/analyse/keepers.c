/* A pointer in memory is kept by a member or a variable, and no copy of a struct moves it to one of another name. So
 * the name tells the end of one array from the start of the next, although they are one address. */
#include "rewriter/analyse/analyse.h"
#include "rewriter/analyse/unset.h"

static const char *keeper_of_place(const struct node *place) {
    while (place->kind == NODE_SUBSCRIPT) {
        const struct node *base = without_casts(base_operand(place));
        if (base->kind != NODE_ADDRESS || base->kids[0]->type->kind != TYPE_ARRAY) return NULL;
        place = base->kids[0];
    }
    return place->kind == NODE_MEMBER ? place->name : place->kind == NODE_VARIABLE ? place->variable->name : NULL;
}

struct field_search {
    int64_t offset;
    const char *name;
};

static enum CXVisitorResult seek_field(CXCursor field, CXClientData data) {
    struct field_search *search = data;
    if (clang_Cursor_getOffsetOfField(field) == 8 * search->offset &&
        clang_getCanonicalType(clang_getCursorType(field)).kind == CXType_Pointer)
        search->name = unit_string(clang_getCursorSpelling(field));
    return CXVisit_Continue;
}

static const char *keeper_in_list(const struct unit *unit, const struct node *pointer) {
    const struct node *list = pointer->parent;
    if (list->type->kind == TYPE_RECORD) {
        struct field_search search = {offset_in_list(unit, pointer), NULL};
        clang_Type_visitFields(list->type->clang, seek_field, &search);
        return search.name;
    }
    while (list->kind == NODE_LIST) list = list->parent;
    bool fills_variable = list->kind == NODE_DEFINE && type_innermost(list->variable->type)->kind == TYPE_POINTER;
    return fills_variable ? list->variable->name : NULL;
}

static const char *next_keeper(const struct unit *unit, const struct node *pointer) {
    const struct node *user = is_moved_in_memory(pointer) ? pointer : pointer->parent;
    switch (user->kind) {
    case NODE_ASSIGN:
    case NODE_UPDATE: return keeper_of_place(user->kids[0]);
    case NODE_DEFINE: return user->variable->name;
    case NODE_CALL: return parameter_for(pointer)->name;
    case NODE_LIST: return keeper_in_list(unit, pointer);
    default: return NULL;
    }
}

static const char *last_keeper(const struct node *pointer) {
    bool reads = pointer->kind == NODE_LOAD || pointer->kind == NODE_ASSIGN || pointer->kind == NODE_UPDATE;
    return reads || pointer->kind == NODE_MEMBER ? keeper_of_place(reads ? pointer->kids[0] : pointer) : NULL;
}

/* Names share bits past 32, and what has no name may be any. */
static uint32_t bits_of(GHashTable *numbers, const char *name) {
    if (!name) return UINT32_MAX;
    if (!g_hash_table_contains(numbers, name))
        g_hash_table_insert(numbers, (void *)name, GUINT_TO_POINTER(g_hash_table_size(numbers)));
    return 1U << GPOINTER_TO_UINT(g_hash_table_lookup(numbers, name)) % 32;
}

void find_keepers(struct kernel *kernel) {
    if (!kernel->traits.looks_up) return;
    GHashTable *numbers = g_hash_table_new(g_str_hash, g_str_equal);
    /* A cast or a union may show one member as another. */
    bool has_names = !kernel->traits.hides_objects;
    EACH_NODE (node, kernel) {
        const struct node *inner;
        if (node->type->kind != TYPE_POINTER || node->is_lvalue) continue;
        if (provenance_step(node, &inner) == PROVENANCE_UNKNOWN)
            node->last_keepers = bits_of(numbers, has_names ? last_keeper(node) : NULL);
        if (node->is_noted) node->next_keepers = bits_of(numbers, has_names ? next_keeper(function->unit, node) : NULL);
    }
}
