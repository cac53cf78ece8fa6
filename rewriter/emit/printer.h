/* What the parts of the emitter share. Whatever needs no check is printed from its own tokens. */
#pragma once

#include "rewriter/analyse/analyse.h"
#include "rewriter/analyse/builtins.h"
#include "rewriter/emit/template.h"

/* One call of a function that has barriers, printed in place inside the state machine. */
struct inlining {
    int number;
    GHashTable *aliases; /* from image and sampler parameters to the text of their arguments */
    GHashTable *labels;  /* from the labels that have been printed to their suspend points */
    GHashTable *early;   /* from nodes that were evaluated ahead of their statement to the variable with their value */
};

struct printer {
    GString *out;
    const struct kernel *kernel;
    const struct function *function;
    struct inlining *inlining; /* NULL outside the state machine */
    struct machine *machine;
    const struct node *noting; /* the node whose temporary is being set around it */
};

// clang-format off
#define NODE(hole, value) PRINTED(hole, put_node, value)
#define PROVENANCE(hole, value) PRINTED(hole, put_provenance, value)
#define TYPE(hole, type) TEXT(hole, (type)->name), TEXT(hole "_zero", zero_of(type))
// clang-format on

/* Whether the form that is being printed goes through the site of an lvalue or a pointer. */
static inline bool is_checked(const struct printer *printer, const struct node *place) {
    return place->site && (!place->site->is_for_marks || printer->kernel->is_following);
}

/* printer.c */
void put(struct printer *printer, const char *format, ...) G_GNUC_PRINTF(2, 3);
void put_tokens(struct printer *printer, const struct unit *unit, int first, int last);
/* The node's own tokens, with its kids printed by put_node. */
node_printer put_plain;
char *text_of(const struct printer *printer, node_printer *print, const struct node *node);
/* An initialiser for a variable of the type. */
const char *zero_of(const struct type *type);
/* The cast that makes a number of a pointer into the space. */
const char *number_cast(const struct printer *printer, enum address_space space);

/* nodes.c. The node, with its checks. */
node_printer put_node;
/* The lvalue that stands for a variable with that name. */
const char *reached_as(const struct variable *variable, const char *name);

/* calls.c */
node_printer put_call, put_path, put_return, put_closure;
char *function_name(const struct function *function);
/* All of a function's body, with the provenance variables of its parameters and variables. */
void put_body(struct printer *printer);

/* provenance.c */
/* The object that a pointer, an image or an lvalue came from. It is right once the node has been evaluated. */
node_printer put_provenance;
/* An expression for the variable as a clsan_object. */
void put_object(struct printer *printer, const struct variable *variable);
/* Makes the variable one that pointers of unknown provenance can be found in. */
void put_known(struct printer *printer, const struct variable *variable);
/* Whether put_provenance is right even before the node has been evaluated. */
bool provenance_is_settled(const struct node *node);
/* Declares the provenance variables of the function's variables and its temporaries. */
void put_provenance_variables(struct printer *printer, const struct function *function);
/* Prints a node that sets a provenance variable or a temporary, and returns false for any other. */
bool put_provenance_change(struct printer *printer, const struct node *node);
node_printer put_temporary_object;
/* Tells look-ups of a pointer that is_noted, once it is held. */
node_printer put_stored_pointer;

/* accesses.c */
/* The holes that the template `check` needs, but for `stored`. The caller frees them. */
struct hole *site_holes(const struct printer *printer, const struct site *site);
/* ".xy.x", or "" for an lvalue that is no swizzle. */
char *swizzles_of(const struct node *lvalue);
node_printer put_load, put_store, put_update;
/* The macro that says which of its checks the site makes. */
char *switches_of(const struct printer *printer, const struct site *site);

/* held.c */
/* Whether the twin does something with the node's value as soon as it has it. */
bool is_held(const struct printer *printer, const struct node *node);
/* The node, as `print` prints it, and then that. */
void put_held(struct printer *printer, node_printer *print, const struct node *node);
/* What selects one component of a value of the type; "" for a scalar. */
const char *component_of(const struct type *type, int lane);

/* operations.c */
/* Whether tests follow the node: its own, or those that its operands have left to it. */
bool has_tests(const struct node *node);
node_printer put_tests, put_keeping;
void put_kept_variables(struct printer *printer, const struct function *function);

/* builtins.c */
node_printer put_builtin;

/* machine.c */
/* The kernel's body, from after its prologue to its end. */
void put_machine(struct printer *printer);
node_printer put_machine_statement, put_suspend_point, put_jump;

/* rounds.c */
void put_round_counters(struct printer *printer);
/* What goes before a label or a goto. */
node_printer put_round_changes;
/* The trail, with the rounds of the loops of gotos that a suspend point is in. */
const char *trail_at(const struct printer *printer, const struct node *place, const char *trail);

/* early.c */
/* Prints the suspend points in an expression, and whatever is evaluated before them, so that the rest has none. */
node_printer put_ahead;
/* Evaluates whatever in the expression reads or changes anything, so that the rest can be printed later, and again. */
node_printer evaluate_now;
/* The variable that holds the node's value, if that was evaluated ahead; else NULL. */
const char *early_value(const struct printer *printer, const struct node *node);
void mark_early(struct printer *printer, const struct node *node, const char *name);

/* pragmas.c */
/* The pragma that gives code elsewhere the contraction that the function has; "" if its unit never sets any. */
const char *contraction_of(const struct function *function);
/* The first token of the function's body after the pragmas that must stay at its start. */
int after_leading_pragmas(const struct function *function);
