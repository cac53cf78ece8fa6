/* Follows one work-item through its kernel, on the host, until it makes the access that the twin reported. What other
 * work-items did is unknown, and so may a branch be: then whatever the branch could change becomes unknown too. */
#pragma once

#include "rewriter/explain/storage.h"

/* A condition that the work-item has passed, and still stands under. */
struct guard {
    struct term *condition;
    bool holds;
    const struct guard *outer;
};

struct frame {
    struct spot call; /* has no node for the kernel itself */
    const struct frame *outer;
};

/* What is looked for. */
struct question {
    const struct site *site;
    int64_t path;         /* or -1 */
    int64_t id[3];        /* of the work-item */
    int64_t object;       /* or -1 */
    int64_t offset, size; /* the access's first byte, a coordinate or a value; with a size, any access that overlaps */
    int64_t row;          /* in an image; or an operation's second operand */
};

/* One time that the work-item came to the site. */
struct arrival {
    struct term *root;  /* the address, the coordinates or the operand; NULL if the site has none */
    struct term *index; /* or NULL */
    struct spot index_spot;
    const struct frame *frame;
    const struct guard *guards;
    uint64_t round;
};

enum flow { FLOW_ON, FLOW_BREAK = 1, FLOW_CONTINUE = 2, FLOW_RETURN = 4, FLOW_STOP = 8 };

struct walk {
    const struct kernel *kernel;
    const json_t *launch;
    struct question question;
    struct contents *contents;

    GHashTable *storages; /* from variables */
    GHashTable *queries;  /* the terms of work-item functions, each made once */
    GHashTable *tested;   /* from the node of each condition so far to its latest term */
    GHashTable *leads;    /* the answers of walk_leads_to_site */
    const struct function *function;
    const struct frame *frame;
    const struct guard *guards;
    struct term *result; /* of the function that is returning */
    unsigned doubts;     /* the flows that an unknown branch may have taken */
    unsigned loop_depth;
    uint64_t round; /* a hash of the rounds that the loops around it are in */
    int64_t steps;
    bool is_hurried;  /* loops are no longer followed round by round */
    bool has_stopped; /* at the access, or at something that cannot be followed */

    GArray *arrivals; /* those that may be the one; only the one, if `is_exact` */
    bool is_exact;
    uint32_t wanted; /* the chunks of memory that would have told more */
};

/* walk.c. `launch` is as in the request: see explain.h. */
struct walk *walk_run(const struct kernel *kernel, const json_t *launch, struct contents *contents,
                      struct question question);
struct storage *walk_storage(struct walk *walk, const struct variable *variable);
void walk_arrive(struct walk *walk, const struct site *site, struct arrival arrival);
/* Whether the site is in the node, or in a function that it calls. */
bool walk_leads_to_site(const struct walk *walk, const struct node *node);

/* expressions.c */
struct term *walk_value(struct walk *walk, const struct node *node);
/* Stores a value under a name: that of the variable, or else the text of the assignment's left side. */
void walk_assign(struct walk *walk, struct term *address, struct term *value, struct spot spot,
                 const struct variable *variable);

/* builtins.c */
struct term *walk_builtin(struct walk *walk, const struct node *call);

/* statements.c */
enum flow walk_statement(struct walk *walk, const struct node *node);
struct term *walk_condition(struct walk *walk, const struct node *node);
void walk_pass(struct walk *walk, struct term *condition, bool holds);
/* The node may or may not have run, as `cause` decides, which may be NULL: makes unknown whatever it could change. */
void walk_forget(struct walk *walk, const struct node *node, struct term *cause);

static inline struct spot spot_of(const struct walk *walk, const struct node *node) {
    return (struct spot){node, walk->function};
}
