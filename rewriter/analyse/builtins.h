/* What each of the language's builtin functions does with memory and with other work-items. */
#pragma once

#include "rewriter/parse/tree.h"

enum builtin_kind {
    BUILTIN_PURE,
    BUILTIN_OBSERVER, /* may take a pointer or an image, but accesses nothing through it */
    BUILTIN_QUERY,    /* a work-item function that `query` names */
    BUILTIN_VECTOR_LOAD,
    BUILTIN_VECTOR_STORE,
    BUILTIN_SECOND_RESULT, /* stores through its last argument, like sincos */
    BUILTIN_ATOMIC,
    BUILTIN_BARRIER,
    BUILTIN_SUB_GROUP_BARRIER,
    BUILTIN_FENCE,
    BUILTIN_COLLECTIVE,
    BUILTIN_COPY,
    BUILTIN_WAIT,
    BUILTIN_IMAGE_READ,
    BUILTIN_IMAGE_WRITE,
    BUILTIN_SAME_POINTER, /* to_global and its like */
    BUILTIN_UNSEEN        /* may do anything to memory */
};

/* clang's values of memory_order and memory_scope. */
enum { ORDER_RELAXED = 0, ORDER_ACQUIRE = 2, ORDER_RELEASE = 3 };
enum { SCOPE_WORK_ITEM, SCOPE_WORK_GROUP, SCOPE_DEVICE, SCOPE_ALL_DEVICES, SCOPE_SUB_GROUP };

/* `pointer`, `offset`, `flags`, `order` and `scope` are positions of arguments; all but the first are -1 if there is
 * none. */
struct builtin {
    enum builtin_kind kind;
    uint64_t varies; /* what its result follows besides its arguments */
    enum query query;
    int pointer, offset;
    int64_t size, stride, alignment; /* it touches `size` bytes at pointer + offset * stride */
    bool reads, writes;
    bool is_plain;           /* atomic_init */
    bool is_swap;            /* argument 1 is the expected value, */
    bool expects_by_pointer; /* or points to it */
    bool orders;             /* an atomic that orders other accesses, unless its `order` is relaxed */
    int flags, order, scope;
};

/* Whether the name is listed, as one that is modelled or as one that is not. */
bool builtin_is_decided(const char *name);

static inline bool is_builtin(const struct node *node, enum builtin_kind kind) {
    return node->kind == NODE_BUILTIN && node->builtin->kind == kind;
}

/* Whether it is a call that all of a work-group must make together. */
static inline bool gathers_group(const struct node *node) {
    return node->kind == NODE_BUILTIN && node->site && site_gathers_group(&node->site->facts);
}

/* Where the state machine may have to wait. */
static inline bool is_suspend_point(const struct node *node) {
    return gathers_group(node) || (node->kind == NODE_CALL && node->callee->has_barriers);
}

/* How many of such a call's first arguments must be the same for all. A copy's last is an event. */
static inline int agreed_arguments(const struct node *call) {
    if (is_builtin(call, BUILTIN_COPY)) return call->count - 1;
    return is_builtin(call, BUILTIN_BARRIER) || is_builtin(call, BUILTIN_WAIT);
}

/* The constant at a position, or `otherwise` where there is no argument or it is not constant. */
static inline int64_t constant_at(const struct node *call, int position, int64_t otherwise) {
    return position >= 0 && call->kids[position]->is_constant ? call->kids[position]->value : otherwise;
}

/* Whether the call names a scope that surely ends at the work-group. */
static inline bool has_narrow_scope(const struct node *call) {
    int64_t scope = constant_at(call, call->builtin->scope, SCOPE_DEVICE);
    return scope != SCOPE_DEVICE && scope != SCOPE_ALL_DEVICES;
}
