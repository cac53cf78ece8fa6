/* A kernel and all that it can reach, as a tree that the passes annotate and the emitter prints.
 *
 * Every node knows its tokens, so whatever needs no check is printed as it was written. The tree is more regular than
 * clang's: parentheses are gone, `p->m` is a member of `*p`, and each use of an lvalue is a load, an address, an
 * assignment or an update. */
#pragma once

#include "common/kinds.h"
#include "rewriter/parse/types.h"

enum node_kind {
    NODE_OPAQUE,     /* a value that is not followed, made by evaluating each kid once */
    NODE_LIST,       /* the values of a braced initialiser */
    NODE_COMPOUND,   /* a compound literal or a vector literal, as a value */
    NODE_TEMPORARY,  /* a literal or a value as an lvalue, for which `variable` stands */
    NODE_CLOSURE,    /* a block that is called; `callee` is its body */
    NODE_STATEMENTS, /* a statement expression */
    NODE_VARIABLE,
    NODE_DEREFERENCE,
    NODE_SUBSCRIPT,
    NODE_MEMBER,
    NODE_SWIZZLE,
    NODE_LOAD,
    NODE_ADDRESS, /* also an array's decay */
    NODE_ASSIGN,
    NODE_UPDATE, /* `op` is the binary operator; ++ and -- have no second kid */
    NODE_CAST,
    NODE_UNARY,
    NODE_BINARY,
    NODE_CONDITIONAL, /* `a ?: b` has two kids */
    NODE_CALL,
    NODE_BUILTIN,
    NODE_ASM,
    NODE_BLOCK,
    NODE_DECLARATION,
    NODE_DEFINE, /* one variable of a declaration, with its initialiser if it has one */
    NODE_IF,
    NODE_LOOP,
    NODE_SWITCH,
    NODE_CASE, /* no value, one, or the two ends of a range; then the statement */
    NODE_LABEL,
    NODE_GOTO,
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_RETURN
};

/* The objects that a pointer, an image or a sampler may have come from. */
struct points_to {
    GPtrArray *objects; /* of struct variable, or NULL */
    bool unknown;       /* it went through memory or an integer */
    bool nameless;      /* something that is none of the kernel's objects */
    bool null, misaligned;
};

/* What analyse/unset.h finds. A set of origins has a bit for each one's number. */
struct unset_variable {
    uint64_t origins;    /* of the values that may be stored in it */
    uint64_t own_origin; /* its own bit, if it may be read before it is set */
    struct site *site;   /* if such a value can also reach a use */
    bool is_exempt;      /* it can have no marks */
    bool must_be_proved; /* and so is unchecked, unless it is surely set before it is read */
    bool is_mapped;      /* it is reached by address, so its marks are an array with one for each byte */
    bool is_handed;      /* a parameter whose callers hand over its marks */
};

struct unset_node {
    uint64_t origins;               /* of its value */
    GPtrArray *suspects;            /* the variables that it may read before they are set, or NULL */
    GPtrArray *objects;             /* see objects_at */
    struct site *use;               /* of its value */
    bool is_lost;                   /* that use is something that marks cannot follow */
    bool reads_marks, writes_marks; /* of an access: in memory */
};

struct variable {
    int id;
    const char *name;
    const char *spelling; /* in the twin; NULL if it is a temporary */
    const struct type *type;
    struct function *function; /* NULL at program scope */
    struct node *initialiser;  /* at program scope: only of a sampler, a short table, or what may hold addresses */
    CXCursor cursor;
    int token;
    struct unit *unit;
    int parameter; /* its position, or -1 */
    bool address_taken, assigned;
    int borrowed; /* of a called kernel's local variable: its place among those that the entry declares; or -1 */
    int64_t bytes_remaining;    /* see bytes_remaining_of */
    struct points_to points_to; /* of its value */
    uint64_t varies;
    int object;              /* its index in the kernel's objects, or -1 */
    struct variable *target; /* of a kernel's parameter: the object that the application passed */
    struct object_facts facts;
    int lookup;      /* its place in the twin's table for look-ups by address, or -1 */
    bool is_exposed; /* a pointer from it may lose its provenance */
    struct unset_variable unset;
    int slot; /* its number in the slice, or 0 */
};

struct hole;

struct site {
    int index;
    struct site_facts facts;
    struct node *node; /* an lvalue, a builtin's pointer argument, a barrier, or what has a precondition */
    struct site *next; /* precondition on the same operand */
    int64_t replacement;
    const char *name;                 /* see site_facts */
    const struct source_place *place; /* if that is not the node's */
    const struct hole *holes;         /* of an operation: what its check gives its template */
    struct function *function;
    struct points_to points_to;
    const struct type *type; /* of what is accessed */
    int64_t skip;            /* bytes before the first component that is accessed */
    int64_t vector_size;     /* of the vector, for a store to some of its components */
    int64_t granule;         /* a power of two that divides its address and size */
    uint64_t mask;           /* a bit for each 64th of it, or each byte, that holds data */
    bool is_packed, is_punned, reaches_shared;
    bool is_for_marks; /* only the form that follows unset values needs it */
};

struct builtin;

struct node {
    enum node_kind kind;
    int id;
    const struct type *type;
    int first, last;
    struct node *parent, **kids;
    int count;

    int op; /* a CXBinaryOperatorKind or CXUnaryOperatorKind */
    bool is_lvalue, is_postfix, is_explicit, is_in_union;
    bool is_implicit; /* it takes or follows the address that a reference stands for */
    bool is_constant, is_null;
    bool is_drivers_own; /* a constant whose value in the driver's header need not be clang's */
    int64_t value;       /* of a constant; a member's offset */
    const char *name;
    struct variable *variable;
    struct function *callee;
    int name_token;                         /* of a call */
    const struct declaration *block;        /* if it is a block as it is written */
    struct node *closure;                   /* of a call: the block, if it is written in place */
    struct node *init, *test, *step, *body; /* of a loop; any but the body may be NULL */
    bool tests_last;

    const struct builtin *builtin;
    struct site *site, *preconditions;
    struct site *operation;              /* the test of what the node itself does */
    bool is_kept;                        /* the twin keeps its value, as the operand of such an operation */
    bool is_noted;                       /* a pointer that loses its provenance here, which look-ups are told of */
    uint32_t last_keepers, next_keepers; /* of a pointer: what it was in, and goes into; see analyse/keepers.c */
    struct unset_node unset;
    struct points_to *targets; /* of an lvalue or a pointer, once asked for */
    uint64_t varies, control;  /* of its value, and of whether it runs */
    bool has_barriers;         /* or other calls that gather the work-group */
    bool synchronises;         /* it holds a barrier, or a built-in that drivers make from one */
};

struct function {
    int id;
    const struct declaration *declaration;
    enum { FUNCTION_NAMED, FUNCTION_LOCAL_BLOCK, FUNCTION_GLOBAL_BLOCK } kind;
    struct unit *unit;
    const struct type *result;
    GPtrArray *parameters, *variables;
    GPtrArray *nodes; /* kids before their parents */
    struct node *body;
    struct points_to returns;
    uint64_t returns_vary, entry_varies;
    uint64_t returned_origins;
    struct variable *no_result; /* stands for what it gives if it ends without a return; NULL if it never does */
    int64_t barrier_bound;
    GPtrArray *calls; /* of it: see analyse/call_paths.h, as for the next two */
    int path_place, path_bits;
    bool notes_calls;
    bool takes_this;
    bool has_barriers, synchronises, has_sites; /* itself or through its calls */
};

struct kernel {
    int number; /* among the kernels of one twin */
    GPtrArray *units;
    struct function *entry;
    GPtrArray *functions; /* callees before their callers, so the entry is last */
    GPtrArray *globals, *objects, *sites;
    struct kernel_traits traits;
    const char *unseen, *machine_obstacle, *follow_obstacle;
    GHashTable *spellings;     /* from tokens to what the twin has in their place */
    bool orders_within_groups; /* by other means than barriers */
    bool needs_drivers_word;   /* only building its twin shows that the driver reads it as clang does */
    bool has_static_literals;  /* pointers to literals that are none of its objects may be in memory */
    bool shares_pointers;      /* a work-item may store one where another can read it */
    bool knows_strays;         /* a pointer that is looked up is in its own object, unless the work-item noted it */
    bool is_following;         /* the form that follows unset values is being printed */
    GArray *slice;
};

/* Builds the tree of the kernel that `declaration`, in `unit`, defines. */
struct kernel *tree_build(GPtrArray *units, struct unit *unit, const struct declaration *declaration);

/* Runs the statement that follows with each element of a GPtrArray. */
#define EACH(type, name, array)                                                                                        \
    for (__typeof__(type) **name##_at = (void *)(array)->pdata, *(name);                                               \
         name##_at && (void **)name##_at < (array)->pdata + (array)->len && ((name) = *name##_at); name##_at++)
/* Likewise with each node of a kernel, and its `function`. */
#define EACH_NODE(name, kernel)                                                                                        \
    EACH (struct function, function, (kernel)->functions)                                                              \
        EACH (struct node, name, function->nodes)

static inline struct node *without_casts(struct node *node) {
    while (node->kind == NODE_CAST) node = node->kids[0];
    return node;
}

/* Of a subscript or a sum: the operand that is the pointer or the vector, and the other. */
static inline struct node *base_operand(const struct node *node) {
    return node->kids[node->kids[1]->type->kind == TYPE_POINTER];
}
static inline struct node *index_operand(const struct node *node) {
    return node->kids[node->kids[1]->type->kind != TYPE_POINTER];
}

static inline bool is_null_pointer(const struct node *node) {
    while (node->kind == NODE_CAST && !node->is_constant) node = node->kids[0];
    return node->is_null || (node->is_constant && !node->value);
}

static inline bool is_statement(const struct node *node) { return node->kind >= NODE_ASM && node->kind != NODE_DEFINE; }

static inline bool is_access(const struct node *node) {
    return node->kind == NODE_LOAD || node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE;
}

/* The type of a scalar, or of a vector's components. */
static inline const struct type *component_type(const struct node *node) {
    return node->type->kind == TYPE_VECTOR ? node->type->element : node->type;
}

static inline int lane_count(const struct type *type) { return type->kind == TYPE_VECTOR ? (int)type->count : 1; }

static inline bool is_in_vector(const struct node *node) {
    return node->kind == NODE_SUBSCRIPT && node->kids[0]->type->kind == TYPE_VECTOR;
}

/* Whether the node evaluates its later kids only after the first, and perhaps not at all. */
static inline bool is_sequenced(const struct node *node) {
    if (node->kind == NODE_BINARY && node->op == CXBinaryOperator_Comma) return true;
    if (node->kind == NODE_CONDITIONAL) return node->kids[0]->type->kind != TYPE_VECTOR;
    return node->kind == NODE_BINARY && node->type->kind != TYPE_VECTOR &&
           (node->op == CXBinaryOperator_LAnd || node->op == CXBinaryOperator_LOr);
}

static inline bool node_mentions(const struct node *node, const struct variable *variable) {
    for (int i = 0; i < node->count; i++)
        if (node_mentions(node->kids[i], variable)) return true;
    return node->variable == variable;
}

static inline bool node_calls(const struct node *node) {
    for (int i = 0; i < node->count; i++)
        if (node_calls(node->kids[i])) return true;
    return node->kind == NODE_CALL;
}

/* The loop, switch or body that a jump leaves. */
static inline const struct node *jump_target(const struct node *jump) {
    const struct node *outer = jump;
    while (outer->parent && !(outer->kind == NODE_LOOP && jump->kind != NODE_RETURN) &&
           !(outer->kind == NODE_SWITCH && jump->kind == NODE_BREAK))
        outer = outer->parent;
    return outer;
}

static inline bool node_within(const struct node *node, const struct node *ancestor) {
    while (node && node != ancestor) node = node->parent;
    return node != NULL;
}

static inline bool node_in_loop(const struct node *node) {
    while (node && node->kind != NODE_LOOP) node = node->parent;
    return node != NULL;
}

/* The parameter that an argument of a NODE_CALL is for. */
static inline struct variable *parameter_for(const struct node *argument) {
    int at = 0;
    while (argument->parent->kids[at] != argument) at++;
    return argument->parent->callee->parameters->pdata[at];
}

/* Whether the node is in the initialiser of a variable that is not private, to which nothing may be added. */
static inline bool is_static_initialiser(const struct node *node) {
    for (; node; node = node->parent)
        if (node->kind == NODE_DEFINE && node->type->space != AS_PRIVATE && node->type->space != AS_NONE) return true;
    return false;
}
