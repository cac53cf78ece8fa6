/* What the parts of the emitter share. Whatever needs no check is printed from its own tokens. */
#pragma once

#include "rewriter/analyse/analyse.h"
#include "rewriter/analyse/builtins.h"

/* One call of a function that has barriers, printed in place inside the state machine. */
struct inlining {
    int number;
    GHashTable *aliases; /* from image and sampler parameters to the text of their arguments */
    GHashTable *results; /* from calls that were printed ahead of their statement to their inlining's number */
};

struct printer {
    GString *out;
    struct kernel *kernel;
    struct function *function;
    struct inlining *inlining; /* NULL outside the state machine */
    struct machine *machine;
    const struct node *noting; /* the node whose temporary is being set around it */
};

/* Appends `format`, in which %s, %d and %l take a string, an int and an int64_t, and
 *   %N a node, with its checks      %O a node, for the object that it came from
 *   %T a type                       %Q a type, with its address space and qualifiers
 *   %S a site, for its switches     %D a site, for its clsan_site
 *   %A an address space, for the cast that makes a pointer into it a number */
void put(struct printer *printer, const char *format, ...);
void put_tokens(struct printer *printer, const struct unit *unit, int first, int last);
/* The node's own tokens, with its kids printed by %N. */
void put_plain(struct printer *printer, const struct node *node);

void put_node(struct printer *printer, const struct node *node);

void put_origin(struct printer *printer, const struct node *node);
/* An expression for the variable as a clsan_object. */
void put_object(struct printer *printer, const struct variable *variable);
/* Makes the variable one that pointers of unknown origin can be found in. */
void put_known(struct printer *printer, const struct variable *variable);
/* Whether %O is right even before the node has been evaluated. */
bool origin_is_settled(const struct node *node);
/* Declares the companions of the function's variables and its temporaries. */
void put_companions(struct printer *printer, const struct function *function);
/* Prints a node that sets a companion or a temporary, and returns false for any other. */
bool put_origin_change(struct printer *printer, const struct node *node);

/* Declares `clsan_ok<id>`: whether the access through `clsan_p<id>` may go ahead. `value` is the text of a pointer to
 * what a plain store stores, or "0". */
void put_check(struct printer *printer, const struct site *site, const char *value);
/* The object that the site's access through `clsan_p<id>` is held to. */
void put_target(struct printer *printer, const struct site *site);
void put_zero(struct printer *printer, const struct type *type, const char *name);
void put_load(struct printer *printer, const struct node *load);
void put_store(struct printer *printer, const struct node *assignment);
void put_update(struct printer *printer, const struct node *update);
void put_shift_count(struct printer *printer, const struct node *shift);

void put_builtin(struct printer *printer, const struct node *call);
/* Whether callers pass the object that this argument came from. */
bool takes_object(const struct function *function, const struct variable *parameter);
void put_function_name(struct printer *printer, const struct function *function);

static inline bool is_barrier(const struct node *node) {
    return node->kind == NODE_BUILTIN && node->builtin->kind == BUILTIN_BARRIER;
}
/* Where the state machine may have to wait. */
static inline bool is_stop(const struct node *node) {
    return is_barrier(node) || (node->kind == NODE_CALL && node->callee->has_barriers);
}

/* Why the kernel cannot be printed as a state machine, or NULL. */
const char *machine_obstacle(const struct kernel *kernel);
/* The kernel's body, from after its prologue to its end. */
void put_machine(struct printer *printer);
