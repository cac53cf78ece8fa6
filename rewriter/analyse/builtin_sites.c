/* The sites of a call of a built-in. */
#include "rewriter/analyse/builtins.h"
#include "rewriter/analyse/sites.h"

#include <string.h>

static bool result_is_unused(const struct node *node) {
    const struct node *parent = node->parent;
    if (parent->kind == NODE_IF || parent->kind == NODE_SWITCH) return node != parent->kids[0];
    if (parent->kind == NODE_LOOP) return node != parent->test;
    return parent->kind == NODE_BLOCK || parent->kind == NODE_CASE || parent->kind == NODE_LABEL ||
           parent->type->kind == TYPE_VOID;
}

static void add_argument(struct kernel *kernel, struct function *function, struct node *call, int position,
                         enum site_kind kind, bool always) {
    const struct builtin *builtin = call->builtin;
    struct node *pointer = call->kids[position];
    const struct type *type = pointer->type->element;
    bool is_exchange =
        strstr(call->name, "_xchg") || strstr(call->name, "atomic_exchange") || strstr(call->name, "lock_test");
    bool is_copy = builtin->kind == BUILTIN_COPY;
    struct site site = {.facts = {.kind = kind,
                                  .space = type->space,
                                  .size = builtin->size,
                                  .alignment = builtin->alignment,
                                  .reads = kind == SITE_ATOMIC ? builtin->reads : kind != SITE_STORE,
                                  .writes = kind == SITE_ATOMIC ? builtin->writes : kind != SITE_LOAD,
                                  .needs_value = !is_exchange || !result_is_unused(call),
                                  .is_async_copy = is_copy,
                                  .is_narrow = kind == SITE_ATOMIC && type->space != AS_LOCAL && has_narrow_scope(call),
                                  .is_swap = kind == SITE_ATOMIC && builtin->is_swap},
                        .type = type,
                        .granule = builtin->alignment,
                        .mask = UINT64_MAX};
    kernel->traits.has_narrow_atomics |= site.facts.is_narrow;
    if (builtin->offset < 0) {
        site.mask = data_mask(type_layout(function->unit, type), type->size);
        site.facts.in_bounds = !is_copy && bytes_remaining_of(pointer) >= builtin->size;
    }
    add_access(kernel, function, pointer, site, always || is_copy || kind == SITE_ATOMIC);
}

void insist_on_argument(struct kernel *kernel, struct function *function, struct node *pointer) {
    struct node *call = pointer->parent;
    bool is_expected = is_builtin(call, BUILTIN_ATOMIC);
    if (!pointer->site)
        add_argument(kernel, function, call, is_expected ? 1 : call->builtin->pointer,
                     is_expected             ? SITE_UPDATE
                     : call->builtin->writes ? SITE_STORE
                                             : SITE_LOAD,
                     true);
}

static void add_image(struct kernel *kernel, struct function *function, struct node *call) {
    bool reads = call->builtin->kind == BUILTIN_IMAGE_READ;
    struct site site = {.facts = {.kind = SITE_IMAGE, .reads = reads, .writes = !reads},
                        .points_to = points_to_of(call->kids[0]),
                        .reaches_shared = !reads || strstr(call->kids[0]->type->name, "read_write")};
    add_site(kernel, function, call, site);
}

/* A call that all of a work-group, or of a sub-group, must make together. The others work on whoever makes them. */
static void add_meeting(struct kernel *kernel, struct function *function, struct node *call) {
    bool is_of_sub_group = strstr(call->name, "sub_group");
    if (is_of_sub_group &&
        !g_regex_match_simple("^sub_group_(barrier|all|any|broadcast|reduce_\\w+|scan_\\w+)$", call->name, 0, 0))
        return;
    kernel->traits.has_collectives |= is_builtin(call, BUILTIN_COLLECTIVE) && !is_of_sub_group;
    add_site(kernel, function, call,
             (struct site){.facts = {.kind = SITE_BARRIER,
                                     .is_of_sub_group = is_of_sub_group,
                                     .is_async_copy = is_builtin(call, BUILTIN_COPY) || is_builtin(call, BUILTIN_WAIT)},
                           .name = is_builtin(call, BUILTIN_BARRIER) ? NULL : call->name});
}

void add_builtin(struct kernel *kernel, struct function *function, struct node *call) {
    const struct builtin *builtin = call->builtin;
    switch (builtin->kind) {
    case BUILTIN_VECTOR_LOAD: add_argument(kernel, function, call, builtin->pointer, SITE_LOAD, false); return;
    case BUILTIN_COPY:
        add_meeting(kernel, function, call);
        add_argument(kernel, function, call, 1, SITE_LOAD, false);
        /* fall through */
    case BUILTIN_VECTOR_STORE:
    case BUILTIN_SECOND_RESULT: add_argument(kernel, function, call, builtin->pointer, SITE_STORE, false); return;
    case BUILTIN_ATOMIC:
        add_argument(kernel, function, call, 0, builtin->is_plain ? SITE_STORE : SITE_ATOMIC, false);
        if (builtin->expects_by_pointer) add_argument(kernel, function, call, 1, SITE_UPDATE, false);
        return;
    case BUILTIN_BARRIER:
    case BUILTIN_SUB_GROUP_BARRIER:
    case BUILTIN_COLLECTIVE:
    case BUILTIN_WAIT: add_meeting(kernel, function, call); return;
    case BUILTIN_IMAGE_READ:
    case BUILTIN_IMAGE_WRITE: add_image(kernel, function, call); return;
    case BUILTIN_UNSEEN:
        kernel->unseen = g_strdup_printf("'%s' uses memory in a way that clsan does not follow", call->name);
        return;
    case BUILTIN_PURE:
    case BUILTIN_OBSERVER:
    case BUILTIN_QUERY:
    case BUILTIN_FENCE:
    case BUILTIN_SAME_POINTER: return;
    }
}
