/* The part of the emitter that follows unset values. It prints nothing unless the kernel `is_following`.
 *
 * The twin has these variables, with the id of a variable or a node:
 *   clsan_vm   the marks of a variable
 *   clsan_nm   those of a value that no expression could tell afterwards
 *   clsan_cm   a copy of a value's, which is handed to a function or regrouped
 *   clsan_sm   what an operand selects or lets through, as marks with all bits or none; or a shift's count */
#pragma once

#include "rewriter/analyse/unset.h"
#include "rewriter/emit/printer.h"

static inline bool is_aggregate(const struct type *type) {
    return type->kind == TYPE_RECORD || type->kind == TYPE_ARRAY;
}

static inline bool is_bytewise(const struct type *type) { return type->kind == TYPE_INTEGER && type->size <= 8; }

/* How many marks a value has, and how many bytes each stands for. */
static inline int part_count(const struct type *type) {
    return is_aggregate(type) || is_bytewise(type) ? (int)type->size : lane_count(type);
}
static inline int part_width(const struct type *type) {
    return is_aggregate(type) || is_bytewise(type) ? 1 : (int)(type->kind == TYPE_VECTOR ? type->element : type)->size;
}

/* marks.c */
const char *marks_type(const struct type *type);
const char *marks_of(const struct node *value);
/* Of all its parts together. */
const char *all_marks(const struct node *value);
/* One mark, for all parts of a value of the type. */
const char *filled(const struct type *type, const char *mark);
/* Of an lvalue that is an unmapped variable, or components of one; and the statement that changes them. */
const char *marks_in(const struct node *lvalue);
const char *marks_assignment(const struct node *lvalue, const char *marks);
/* Of an assignment, or of an update whose target had the marks `old`. */
const char *changed_marks(const struct node *node, const char *old);
/* Whether the value's marks are part of its parent's. */
bool flows_on(const struct node *value);
/* Whether it has a clsan_nm, has a clsan_cm to be regrouped, or has a clsan_sm for its zeros or as a count. */
bool has_own_marks(const struct node *node);
bool is_regrouped(const struct node *value);
bool absorbs(const struct node *value);
bool is_shift_count(const struct node *value);

/* following.c */
/* Whether something is done with marks once the value has been evaluated, and that. */
bool is_followed_up(const struct printer *printer, const struct node *value);
node_printer put_follow_up;
/* Declares the function's marks, and takes those that its caller hands over. */
void put_marks_variables(struct printer *printer, const struct function *function);
bool hands_marks(const struct printer *printer, const struct node *call);
node_printer put_handing;
/* What goes around a declaration, for one of its variables; and a definition, which may get an initialiser. */
node_printer put_before_definition, put_after_definition, put_definition;

/* marked_accesses.c. What goes before and after the check of an access, or of a built-in that makes one. */
node_printer put_marks_read, put_marks_write;
