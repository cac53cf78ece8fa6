/* Follows values that nothing set, from their origins to where they matter. "Unset values" in docs/architecture.md has
 * the whole design. These passes find what may happen, so that the twin has code only for that. */
#pragma once

#include "rewriter/analyse/analyse.h"

/* unset.c. Annotates the tree, and adds the sites of origins and uses. */
void follow_unset_values(struct kernel *kernel);
/* Once trace_dependences has run. */
void trace_unset_dependences(struct kernel *kernel);

/* unset_proof.c. Notes at each read the variables that it may find unset. */
void find_suspects(struct kernel *kernel);

/* unset_flows.c */
/* What becomes of a value. */
enum flow {
    FLOW_DROPPED,
    FLOW_ON,   /* into its parent's value */
    FLOW_KEPT, /* by an assignment, a definition, a call, a return or a built-in that stores */
    FLOW_USED,
    FLOW_LOST /* to something that marks cannot follow */
};
/* `use` gets the end of the sentence "the value ...", if it is used or lost. */
enum flow flow_of(const struct node *value, const char **use);
/* Whether values of the type have marks. */
bool type_has_marks(const struct type *type);
bool is_pure_call_of(const struct node *node, const char *name);
/* Whether it is an integer product or `&`, which a zero that is set makes zero. */
bool is_absorbing(const struct node *node);
/* The operand whose value picks among the others, component by component, or NULL. */
const struct node *selector_of(const struct node *node);
/* Whether a collective gives one work-item another's value as it is. */
bool is_exchange(const struct node *node);
/* Where a kid of a list of an array or a struct goes, in bytes; -1 if that is not plain from its position. */
int64_t offset_in_list(const struct unit *unit, const struct node *kid);

/* The lvalue or the pointer through which the node reads, or writes, what may be a variable; or NULL. */
struct node *place_read(const struct node *node);
struct node *place_written(const struct node *node);
static inline struct node *place_accessed(const struct node *node) {
    return place_written(node) ? place_written(node) : place_read(node);
}
/* The objects that it may be or point to, with all that a pointer of unknown provenance may. */
const GPtrArray *objects_at(const struct kernel *kernel, struct node *place);

static inline bool is_private_variable(const struct variable *variable) {
    enum address_space space =
        variable->object >= 0 ? (enum address_space)variable->facts.space : variable->type->space;
    return variable->function && (space == AS_PRIVATE || (space == AS_NONE && variable->object < 0));
}

static inline bool has_marks(const struct variable *variable) {
    return is_private_variable(variable) && (variable->unset.origins || variable->unset.own_origin);
}

/* Whether the definition is in the head of a `for`. */
static inline bool is_in_head(const struct node *define) {
    const struct node *holder = define->parent->parent;
    return holder && holder->kind == NODE_LOOP && holder->init == define->parent;
}

/* The variable, if the lvalue is one that is not mapped, or components of it. */
static inline struct variable *unmapped_variable(const struct node *lvalue) {
    while (lvalue->kind == NODE_SWIZZLE) lvalue = lvalue->kids[0];
    struct variable *variable = lvalue->kind == NODE_VARIABLE ? lvalue->variable : NULL;
    return variable && is_private_variable(variable) && !variable->unset.is_mapped ? variable : NULL;
}

#define EACH_SUSPECT(name, node) EACH_POINTEE (name, (struct points_to){.objects = (node)->unset.suspects})
