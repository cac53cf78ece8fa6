/* What the rewriter tells the library about a kernel: its objects, its sites, and the slice that proofs run on. Every
 * struct here is a plain row of words, so that it travels as a JSON array of integers (see wire.h). */
#pragma once

#include "common/abi.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef int64_t word;

enum address_space {
    AS_NONE = CLSAN_NO_SPACE,
    AS_GLOBAL = CLSAN_GLOBAL,
    AS_LOCAL = CLSAN_LOCAL,
    AS_CONSTANT = CLSAN_CONSTANT,
    AS_PRIVATE = CLSAN_PRIVATE_SPACE,
    AS_GENERIC = CLSAN_GENERIC
};

enum site_kind {
    SITE_LOAD,
    SITE_STORE,
    SITE_UPDATE, /* a plain read-modify-write */
    SITE_ATOMIC,
    SITE_IMAGE,
    SITE_BARRIER, /* or another call that all of a group must make together, which then has a `name` */
    SITE_USE,     /* where a value must not be unset */
    SITE_ORIGIN,  /* a private variable that may be read before it is set */
    SITE_VALUE    /* a precondition on an operand, a test of an operation, or a fault that the text alone shows */
};

/* What a value, or whether a statement runs, may vary with. Data is of two sorts: what follows from the contents of
 * objects, and what does not, such as an atomic's result. The bits above these say which arguments, and which objects.
 */
enum {
    VARIES_WITH_CONTENTS = 1,
    VARIES_WITH_CHANCE = 8,
    VARIES_WITH_DATA = VARIES_WITH_CONTENTS | VARIES_WITH_CHANCE,
    VARIES_WITH_GROUP = 2,
    VARIES_WITH_ITEM = 4,
    VARIES_WITH_ANYTHING = 15
};
enum { VARIES_INDICES = 30 }; /* that have a bit of their own; later ones share those */
#define VARIES_WITH_ARGUMENT(index) ((uint64_t)(VARIES_WITH_ANYTHING + 1) << ((index) % VARIES_INDICES))
#define VARIES_WITH_ARGUMENTS (VARIES_WITH_CONTENTS_OF(0) - VARIES_WITH_ARGUMENT(0))
#define VARIES_WITH_CONTENTS_OF(object) (VARIES_WITH_ARGUMENT(object) << VARIES_INDICES)

enum { FENCES_LOCAL = 1, FENCES_GLOBAL = 2 };

/* A place in the source that the twin can check. Each has a macro CLSAN_S<kernel>_<site> that says which checks. */
struct site_facts {
    word kind, space, size;
    word reads, writes;
    word alignment;     /* 0 if the address cannot be misaligned */
    word in_bounds;     /* known without the launch */
    word has_holes;     /* it skips some of the bytes that it spans */
    word is_lane_store; /* to some components of a vector */
    word is_async_copy;
    word is_narrow;             /* an atomic on global memory whose scope ends at the work-group */
    word is_swap;               /* an atomic that stores only if it finds what it expects */
    word is_of_sub_group;       /* a SITE_BARRIER that concerns only a sub-group */
    word needs_value;           /* the bytes that it reads must have been written */
    word looks_up;              /* its pointer may be of unknown provenance */
    word race_code;             /* the short name that race cells know it by; 0 if it cannot race */
    word may_defer_report;      /* a load in a loop from one global buffer, whose bounds need no branch */
    word seeds_swap;            /* the plain load that starts a compare-and-swap loop, which counts as atomic */
    word check;                 /* of a SITE_VALUE: its enum kind */
    word least, most, excludes; /* the range that its operand must be in or, if it excludes, out of */
    word sign, operand_count;   /* of an operation: its operator's character or 0, and the operands that it reports */
    word leads_to;              /* of an index: one more than the site of the access that it is for, or 0 */
    word origin;                /* if unset values start here and are followed: one more than its number */
    word origins;               /* a bit for each whose values it may use or store */
    word is_in_helper;
    word is_certain;                 /* every launch has this fault, and no twin is needed to find it */
    word name;                       /* a string: what the wording names; or -1 */
    word varies;                     /* of its address, and of whether it runs */
    word first_target, target_count; /* the shared objects that it may reach, in the table of targets */
    word file, line, column, width;
};

enum object_kind { OBJECT_VALUE, OBJECT_MEMORY, OBJECT_IMAGE, OBJECT_SAMPLER };

/* Something that a pointer can come from. The kernel's parameters come first, then the variables that work-items share,
 * then private and constant ones. */
struct object_facts {
    word kind, space;
    word name;           /* in the table of strings */
    word size;           /* of a variable */
    word alignment;      /* of a variable, or of what a parameter points to */
    word cell_log2;      /* a race cell covers 1 << shift bytes */
    word lane_cell_log2; /* likewise for the cells of whole vectors, and of atomics' scopes; 0 if it needs neither */
    word read, written, has_stores;
    word type, layout, element_size; /* of a parameter; see twin_parameter. layout is -1 if there is none */
    word members;                    /* likewise */
    word demanded_bits;              /* of a value: those that the slice can tell apart; of a longer one, all or none */
};

struct kernel_traits {
    word parameter_count, shared_count;
    word local_codes, global_codes; /* the highest race code in each space */
    word weak_barriers;             /* the FENCES_ that some barrier may lack */
    word uses_groups;               /* it can tell how work-items are grouped */
    word barrier_bound;             /* the most barriers that a work-item can pass; -1 if there is no telling */
    word has_sub_group_barriers, has_release_acquire, has_async_copies;
    word has_narrow_fences; /* some reach no further than the work-group */
    word has_narrow_atomics;
    word has_collectives;  /* of the work-group */
    word has_ragged_exits; /* only some work-items jump out of code that has barriers */
    word has_certain_faults;
    word can_follow;      /* the twin has a form that follows unset values */
    word follow_obstacle; /* a string: why it has none, though a private variable may be unset; or -1 */
    word most_handed;     /* marks, in one call */
    word flow_varies;     /* what decides where unset values go */
    word uses_atomics, uses_printf, uses_reals, uses_sub_groups;
    word looks_up;                    /* some pointer is of unknown provenance */
    word hides_objects;               /* and may lead to memory that is no argument */
    word lookup_cell_log2;            /* the `shift` of such memory */
    word private_bytes;               /* of all its functions' variables */
    word most_passed;                 /* objects, in one call */
    word lookup_count;                /* of the objects that look-ups know */
    word borrowed_count;              /* of the local variables of kernels that it calls */
    word unseen;                      /* a string: what touches memory without a site; or -1 */
    word unseen_orders;               /* that may also order accesses */
    word untested_kinds;              /* a kind_set: checks of values that have an operand whose type is not modelled */
    word machine_obstacle;            /* a string: why the state machine could not be written; or -1 */
    word slice_root, slice_variables; /* slice_root is -1 if the kernel has no slice */
};

/* Whether it reads or writes memory through a pointer. */
static inline bool site_is_access(const struct site_facts *site) {
    return site->kind == SITE_LOAD || site->kind == SITE_STORE || site->kind == SITE_UPDATE ||
           site->kind == SITE_ATOMIC;
}

/* Whether all of a work-group must reach it together. */
static inline bool site_gathers_group(const struct site_facts *site) {
    return site->kind == SITE_BARRIER && !site->is_of_sub_group;
}

/* Whether the race check takes it for an atomic. */
static inline bool site_counts_as_atomic(const struct site_facts *site) {
    return site->kind == SITE_ATOMIC || site->seeds_swap;
}

/* No launch can show more about such a site, so the slice leaves it out. */
static inline bool site_is_settled(const struct site_facts *site) {
    if (site->kind == SITE_USE) return true;
    return site_is_access(site) && site->in_bounds && !site->alignment &&
           (site->space == AS_PRIVATE || site->space == AS_CONSTANT) && !site->target_count;
}

/* The slice is the kernel cut down to what decides its addresses and its barriers. `a`, `b` and `c` are the indices of
 * other steps, 0 for none. Integers wrap at `bits`; a pointer is an object and a signed 64-bit offset. */
enum step_op {
    STEP_NOTHING,
    STEP_CONSTANT,
    STEP_UNKNOWN,  /* any value of the type; `value` says whether a work-group agrees on it */
    STEP_ARGUMENT, /* `value` is ARGUMENT_BYTES times its index, plus the first byte */
    STEP_VARIABLE,
    STEP_SET,    /* variable `value` = a */
    STEP_OBJECT, /* the address of object `value` */
    STEP_QUERY,  /* `value` is an enum query, a the dimension */
    STEP_EXTEND, /* a, which is of this step's type, for use in a wider one */
    STEP_FIT,    /* a if it fits in `value` bits, else unknown */
    STEP_ADD,
    STEP_SUBTRACT,
    STEP_MULTIPLY,
    STEP_DIVIDE,
    STEP_REMAINDER,
    STEP_SHIFT_LEFT,
    STEP_SHIFT_RIGHT,
    STEP_AND,
    STEP_OR,
    STEP_XOR,
    STEP_MIN,
    STEP_MAX,
    STEP_LESS, /* the type is that of the operands, as in the next two */
    STEP_GREATER,
    STEP_EQUAL,
    STEP_NOT,
    STEP_BOTH,
    STEP_EITHER,
    STEP_CHOOSE,     /* a ? b : c, as a statement, or as a value if it has a type */
    STEP_THEN,       /* a, then b, whose value it has */
    STEP_ACCESS,     /* site `value`, at address a, or at offset b in the vector there; c is the size of a vector that
                        is stored in part. If it has a type, its value is what it loads */
    STEP_REACH,      /* as STEP_ACCESS, at address a, which is its value */
    STEP_INCREMENT,  /* as STEP_ACCESS, for an atomic that adds b, and whose value is what was there before */
    STEP_ARRAY,      /* object a has b elements of this type, which are the variables from `value` on; c is the next */
    STEP_PEEK,       /* what is at address a, in one of the arrays from c on; else as STEP_UNKNOWN */
    STEP_POKE,       /* stores b, which is evaluated first, at a, if that may be in one of the arrays from c on. With no
                        type, it may store anything */
    STEP_UNMODELLED, /* site `value` may do anything, at any time */
    STEP_PRECONDITION, /* site `value`, on a, whose value it has */
    STEP_BARRIER,      /* site `value`, with flags a */
    STEP_CALL,         /* a, which a STEP_RETURN leaves */
    STEP_SWITCH,       /* a is its first STEP_CASE */
    STEP_CASE,         /* b runs if a holds or the last case falls through; c is the next case */
    STEP_LOOP,         /* while (a) b; c is its first STEP_CARRIED, `value` its enum loop_trait */
    STEP_BODY,         /* a, which a STEP_CONTINUE leaves */
    STEP_CARRIED,      /* variable `value` may change from round to round; c is the next of these */
    STEP_RETURN,
    STEP_BREAK,
    STEP_CONTINUE
};

enum { ARGUMENT_BYTES = 1 << 20, MOST_FOLLOWED_ELEMENTS = 64 };

enum loop_trait {
    LOOP_BREAKS = 1,
    LOOP_IS_GEOMETRIC = 2 /* it multiplies or divides a variable that it carries */
};

enum query {
    QUERY_GLOBAL_ID,
    QUERY_LOCAL_ID,
    QUERY_GROUP_ID,
    QUERY_GLOBAL_SIZE,
    QUERY_LOCAL_SIZE,
    QUERY_GROUP_COUNT,
    QUERY_GLOBAL_OFFSET,
    QUERY_ENQUEUED_LOCAL_SIZE,
    QUERY_DIMENSIONS
};

struct step {
    word op, bits, is_signed, a, b, c, value;
};

struct kernel_facts {
    struct kernel_traits traits;
    size_t site_count, object_count, step_count;
    struct site_facts *sites;
    struct object_facts *objects;
    word *targets; /* indices of objects */
    struct step *steps;
};

/* Of the tables that the facts have indices into. */
struct table_sizes {
    size_t targets, strings, files;
};

/* Whether every index is in its table, and every step has the operands and the type that it needs. */
bool facts_are_valid(const struct kernel_facts *facts, struct table_sizes sizes);
