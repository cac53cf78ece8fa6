#include "rewriter/analyse/builtins.h"

#include "rewriter/analyse/analyse.h"

#include <stdlib.h>
#include <string.h>

enum { ANYTHING = VARIES_WITH_DATA | VARIES_WITH_GROUP | VARIES_WITH_ITEM };

/* The first row that matches a name applies. */
static const struct row {
    const char *pattern;
    enum builtin_kind kind;
    uint64_t varies;
    enum query query;
} rows[] = {
    {"get_global_id", BUILTIN_QUERY, VARIES_WITH_GROUP | VARIES_WITH_ITEM, QUERY_GLOBAL_ID},
    {"get_local_id", BUILTIN_QUERY, VARIES_WITH_ITEM, QUERY_LOCAL_ID},
    {"get_group_id", BUILTIN_QUERY, VARIES_WITH_GROUP, QUERY_GROUP_ID},
    {"get_global_size", BUILTIN_QUERY, 0, QUERY_GLOBAL_SIZE},
    {"get_local_size", BUILTIN_QUERY, 0, QUERY_LOCAL_SIZE},
    {"get_num_groups", BUILTIN_QUERY, 0, QUERY_GROUP_COUNT},
    {"get_global_offset", BUILTIN_QUERY, 0, QUERY_GLOBAL_OFFSET},
    {"get_work_dim", BUILTIN_QUERY, 0, QUERY_DIMENSIONS},
    {"get_global_linear_id", BUILTIN_PURE, VARIES_WITH_GROUP | VARIES_WITH_ITEM, 0},
    {"get_local_linear_id", BUILTIN_PURE, VARIES_WITH_ITEM, 0},
    {"get_enqueued_*", BUILTIN_PURE, 0, 0},
    {"get_num_sub_groups", BUILTIN_PURE, VARIES_WITH_DATA, 0},
    {"get_max_sub_group_size", BUILTIN_PURE, VARIES_WITH_DATA, 0},
    {"get_image_*", BUILTIN_PURE, VARIES_WITH_DATA, 0},
    {"get_*", BUILTIN_PURE, ANYTHING, 0},
    {"vload*", BUILTIN_VECTOR_LOAD, 0, 0},
    {"vstore*", BUILTIN_VECTOR_STORE, 0, 0},
    {"sincos", BUILTIN_SECOND_RESULT, 0, 0},
    {"fract", BUILTIN_SECOND_RESULT, 0, 0},
    {"frexp", BUILTIN_SECOND_RESULT, 0, 0},
    {"lgamma_r", BUILTIN_SECOND_RESULT, 0, 0},
    {"modf", BUILTIN_SECOND_RESULT, 0, 0},
    {"remquo", BUILTIN_SECOND_RESULT, 0, 0},
    {"barrier", BUILTIN_BARRIER, 0, 0},
    {"work_group_barrier", BUILTIN_BARRIER, 0, 0},
    {"sub_group_barrier", BUILTIN_SUB_GROUP_BARRIER, 0, 0},
    {"*mem_fence", BUILTIN_FENCE, 0, 0},
    {"atomic_work_item_fence", BUILTIN_FENCE, 0, 0},
    {"atomic_*", BUILTIN_ATOMIC, ANYTHING, 0},
    {"atom_*", BUILTIN_ATOMIC, ANYTHING, 0},
    {"async_work_group_copy", BUILTIN_COPY, 0, 0},
    {"async_work_group_strided_copy", BUILTIN_COPY, 0, 0},
    {"wait_group_events", BUILTIN_WAIT, 0, 0},
    {"work_group_scan_*", BUILTIN_COLLECTIVE, ANYTHING, 0},
    {"work_group_*", BUILTIN_COLLECTIVE, VARIES_WITH_DATA | VARIES_WITH_GROUP, 0},
    {"*sub_group_block_*", BUILTIN_UNSEEN, ANYTHING, 0},
    {"*sub_group_*", BUILTIN_COLLECTIVE, ANYTHING, 0},
    {"read_image*", BUILTIN_IMAGE_READ, VARIES_WITH_DATA, 0},
    {"write_image*", BUILTIN_IMAGE_WRITE, 0, 0},
    {"*to_global", BUILTIN_SAME_POINTER, 0, 0},
    {"*to_local", BUILTIN_SAME_POINTER, 0, 0},
    {"*to_private", BUILTIN_SAME_POINTER, 0, 0},
    {"printf", BUILTIN_PURE, ANYTHING, 0},
    {"*prefetch", BUILTIN_PURE, 0, 0},
    {"*_pipe*", BUILTIN_UNSEEN, ANYTHING, 0},
    {"__builtin_expect", BUILTIN_PURE, 0, 0},
};

static bool takes_pointer(const struct node *call) {
    for (int i = 0; i < call->count; i++)
        if (call->kids[i]->type->kind == TYPE_POINTER) return true;
    return false;
}

static void describe_access(struct builtin *builtin, const struct node *call, int pointer) {
    if (pointer < 0 || pointer >= call->count || call->kids[pointer]->type->kind != TYPE_POINTER) {
        builtin->kind = BUILTIN_UNSEEN;
        return;
    }
    builtin->pointer = pointer;
    builtin->size = call->kids[pointer]->type->element->size;
    builtin->alignment = call->kids[pointer]->type->element->alignment;
}

static void describe_vector_access(struct builtin *builtin, const struct node *call) {
    describe_access(builtin, call, call->count - 1);
    int64_t lanes = MAX(strtol(call->name + strcspn(call->name, "0123456789"), NULL, 10), 1);
    bool is_aligned = strstr(call->name, "a_half") != NULL;
    builtin->offset = call->count - 2;
    builtin->stride = builtin->size * (is_aligned && lanes == 3 ? 4 : lanes);
    builtin->size *= lanes;
    if (is_aligned) builtin->alignment = builtin->stride;
    builtin->reads = builtin->kind == BUILTIN_VECTOR_LOAD;
    builtin->writes = !builtin->reads;
}

static void describe_atomic(struct builtin *builtin, const struct node *call) {
    describe_access(builtin, call, 0);
    if (builtin->kind != BUILTIN_ATOMIC) return;
    const char *verb = strchr(call->name, '_') + 1;
    bool is_load = g_str_has_prefix(verb, "load"), is_flag = g_str_has_prefix(verb, "flag");
    builtin->is_plain = !strcmp(verb, "init");
    builtin->is_c11 = call->kids[0]->type->element->clang.kind == CXType_Atomic && !builtin->is_plain;
    builtin->is_swap = !strcmp(verb, "cmpxchg") || g_str_has_prefix(verb, "compare_exchange");
    builtin->reads = !builtin->is_plain && !g_str_has_prefix(verb, "store") && !g_str_has_prefix(verb, "flag_clear");
    builtin->writes = !is_load;
    if (!g_str_has_suffix(verb, "_explicit")) return;
    builtin->order = is_load || is_flag ? 1 : 2 + builtin->is_swap;
    int scope = builtin->order + 1 + builtin->is_swap;
    if (scope < call->count) builtin->scope = scope;
}

static const struct builtin *classify(const struct node *call) {
    struct builtin builtin = {.kind = takes_pointer(call) ? BUILTIN_UNSEEN : BUILTIN_PURE,
                              .varies = takes_pointer(call) || g_str_has_prefix(call->name, "__") ? ANYTHING : 0,
                              .offset = -1,
                              .order = -1,
                              .scope = -1};
    for (const struct row *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        if (strchr(row->pattern, '*') ? !g_pattern_match_simple(row->pattern, call->name)
                                      : strcmp(row->pattern, call->name) != 0)
            continue;
        builtin.kind = row->kind;
        builtin.varies = row->varies;
        builtin.query = row->query;
        break;
    }
    if (builtin.kind == BUILTIN_VECTOR_LOAD || builtin.kind == BUILTIN_VECTOR_STORE)
        describe_vector_access(&builtin, call);
    if (builtin.kind == BUILTIN_ATOMIC) describe_atomic(&builtin, call);
    if (builtin.kind == BUILTIN_SECOND_RESULT || builtin.kind == BUILTIN_COPY) {
        builtin.writes = true;
        describe_access(&builtin, call, builtin.kind == BUILTIN_COPY ? 0 : call->count - 1);
    }
    if (builtin.kind == BUILTIN_FENCE && call->count == 3) builtin.is_c11 = true, builtin.order = 1, builtin.scope = 2;
    return g_memdup2(&builtin, sizeof builtin);
}

void classify_builtins(struct kernel *kernel) {
    EACH_NODE (node, kernel) {
        const struct type *type = node->type && node->type->kind == TYPE_VECTOR ? node->type->element : node->type;
        kernel->traits.uses_reals |= type && type->kind == TYPE_FLOAT;
        if (node->kind != NODE_BUILTIN) continue;
        node->builtin = classify(node);
        kernel->traits.uses_sub_groups |= strstr(node->name, "sub_group") != NULL;
        kernel->traits.uses_printf |= !strcmp(node->name, "printf");
        kernel->traits.uses_atomics |= node->builtin->kind == BUILTIN_ATOMIC;
    }
}
