/* The passes that annotate a kernel's tree, in the order in which they run. */
#pragma once

#include "rewriter/parse/tree.h"

/* The most bytes that one race cell covers. */
enum { WIDEST_GRANULE = 16 };
enum { MOST_LANES = 16 };

void classify_builtins(struct kernel *kernel);
/* Lists the kernel's objects, and finds which of them each pointer may have come from. */
void trace_provenance(struct kernel *kernel);
/* Finds how many bytes surely lie ahead of each pointer variable. */
void measure_bytes_remaining(struct kernel *kernel);
void find_accesses(struct kernel *kernel);
void find_preconditions(struct kernel *kernel, kind_set kinds);
void sum_up_uses(struct kernel *kernel);
void find_escapes(struct kernel *kernel);
void find_keepers(struct kernel *kernel);
void find_swap_seeds(struct kernel *kernel);
void find_ordering(struct kernel *kernel);
void trace_dependences(struct kernel *kernel);
void find_ragged_exits(struct kernel *kernel);
/* Sets `machine_obstacle`, unless the kernel can be a state machine. */
void find_obstacles(struct kernel *kernel);
void choose_names(struct kernel *kernel);

/* Whether the twin has the declaration in front of its function: only a kernel can have constants of its own. */
bool is_moved_out(const struct kernel *kernel, const struct node *declaration);
/* Whether callers pass the object that this argument came from. */
bool takes_object(const struct function *function, const struct variable *parameter);
void note_assembly(struct kernel *kernel, const struct function *function, const struct node *node);
/* The bits that its first operand can have afterwards, if it is one instruction that extracts a field; else 0. */
int64_t assembly_result_mask(const struct unit *unit, const struct node *node);
bool takes_foreign_addresses(const struct kernel *kernel);
/* Each of `a` and `b` is a pointer or an lvalue. */
bool spell_one_address(const struct kernel *kernel, const struct node *a, const struct node *b);

/* Whether it is at program scope, and the kernel's first statement can name it. */
static inline bool is_visible_to_entry(const struct kernel *kernel, const struct variable *variable) {
    return !variable->function && variable->unit == kernel->entry->unit &&
           variable->token < kernel->entry->declaration->first;
}

static inline bool variable_is_shared(const struct kernel *kernel, const struct variable *object) {
    return object->object >= 0 && object->object < kernel->traits.parameter_count + kernel->traits.shared_count;
}

/* Whether values of the type come from an object: pointers, images and samplers. */
bool type_has_provenance(const struct type *type);
/* Whether the variable has a provenance variable in the twin, which holds the object that its value came from. */
bool variable_is_tracked(const struct variable *variable);
/* Whether the node updates a pointer that lies in memory. */
bool is_moved_in_memory(const struct node *node);
/* The variable that an lvalue is part of without any pointer being followed, or NULL. */
struct variable *lvalue_variable(const struct node *lvalue);

/* One step from a pointer or an lvalue towards its object. */
enum provenance_step {
    PROVENANCE_INNER,    /* that of `*inner` */
    PROVENANCE_OBJECT,   /* the node's variable is the object */
    PROVENANCE_VARIABLE, /* that of `*inner`, a tracked variable's value */
    PROVENANCE_EITHER,   /* a conditional */
    PROVENANCE_RESULT,   /* what a call returns */
    PROVENANCE_NULL,
    PROVENANCE_NAMELESS,
    PROVENANCE_UNKNOWN
};
enum provenance_step provenance_step(const struct node *node, const struct node **inner);
struct points_to points_to_of(const struct node *node);

/* The bytes that surely lie between a pointer, or the start of an lvalue, and its object's end. 0 if not known. */
int64_t bytes_remaining_of(const struct node *node);
/* Whether the value is at least 0 and less than `limit` in every launch. */
bool is_surely_below(const struct node *integer, int64_t limit);
/* The bytes that a chain of swizzles selects, a bit for each component, and the vector that they are of. */
uint32_t swizzle_lanes(const struct node *swizzle, const struct node **vector);
/* Likewise, as the components in their order. Returns how many there are. */
int swizzle_order(const struct node *swizzle, int lanes[MOST_LANES], const struct node **vector);

/* Runs the statement that follows with each object of a struct points_to. */
#define EACH_POINTEE(name, points_to) EACH (struct variable, name, pointees(points_to))

static inline const GPtrArray *pointees(struct points_to points_to) {
    static const GPtrArray none;
    return points_to.objects ? points_to.objects : &none;
}
