/* A function's control flow as nested statements. The prover follows only those, and not a goto. */
#pragma once

#include "lifter/ir/ir.h"

enum statement_kind {
    STATEMENT_VALUE,  /* works out `value` */
    STATEMENT_ASSIGN, /* of `value` to `variable` */
    STATEMENT_IF,     /* on `value` */
    STATEMENT_LOOP,   /* while `value`, which may be NULL */
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    STATEMENT_RETURN,
    STATEMENT_GOTO,
    STATEMENT_LABEL
};

struct statement {
    enum statement_kind kind;
    struct value *value;
    struct value *variable; /* a phi, which may be in no block */
    GPtrArray *arms[2];     /* of statements: an if has both, a loop the first */
    int label;
    const struct place *place;
};

struct statement *statement_add(GPtrArray *list, struct statement model);
struct value *new_flag(const struct type *type);
struct value *inlined(enum op op, struct value *left, struct value *right);

/* inlining.c: decides which values are printed inside the expressions that use them. */
void choose_inlined(struct function *function);
/* Adds the assignments that give the phis of `to` their values on the way from `from`. */
void add_moves(GPtrArray *list, const struct block *from, const struct block *to);

/* structure.c: returns the function's body. Its blocks are of no more use. */
GPtrArray *structure(struct function *function);
/* tidy.c: gives it the forms that people write, which the prover knows best. */
GPtrArray *tidy(GPtrArray *body);
