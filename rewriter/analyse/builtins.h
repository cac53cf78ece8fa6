/* What each of the language's builtin functions does with memory and with other work-items. */
#pragma once

#include "rewriter/tree.h"

enum builtin_kind {
    BUILTIN_PURE,
    BUILTIN_QUERY, /* a work-item function that `query` names */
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
    BUILTIN_UNSEEN        /* takes a pointer, and is not known */
};

/* `pointer`, `offset` and `order` are positions of arguments; the last two are -1 if there is none. */
struct builtin {
    enum builtin_kind kind;
    uint64_t varies; /* what its result follows besides its arguments */
    enum query query;
    int pointer, offset;
    int64_t size, stride, alignment; /* it touches `size` bytes at pointer + offset * stride */
    bool reads, writes;
    bool is_plain; /* atomic_init */
    bool is_swap;  /* argument 1 is the expected value, or in C11 points to it */
    bool is_c11;   /* orders other accesses, unless its `order` is relaxed; the scope follows the orders */
    int order, scope;
};
