/* A finding, as the checks hand it to the report. It borrows all that it points to, for the length of that call. */
#pragma once

#include "common/abi.h"
#include "common/kinds.h"
#include "report/host_faults.h"

#include <stddef.h>

struct json_t;

enum operation {
    OPERATION_NONE,
    OPERATION_READ,
    OPERATION_WRITE,
    OPERATION_ATOMIC,
    OPERATION_BARRIER,
    OPERATION_COMPUTE
};
enum space {
    SPACE_NONE = CLSAN_NO_SPACE,
    SPACE_GLOBAL = CLSAN_GLOBAL,
    SPACE_LOCAL = CLSAN_LOCAL,
    SPACE_CONSTANT = CLSAN_CONSTANT,
    SPACE_PRIVATE = CLSAN_PRIVATE_SPACE,
    SPACE_IMAGE
};

struct place {
    const char *file;      /* NULL: the text that the application handed over */
    const char *text;      /* all of that file or text, or NULL */
    unsigned line, column; /* from 1, the column in bytes; 0 if not known */
    unsigned width;        /* bytes to underline */
};

/* What the application has called a stretch of its calls. */
struct label {
    const char *text; /* or NULL */
    uint64_t number;  /* from 1, for each time that it gave one */
};

/* Where in the host program a call was made. What is not known is NULL or 0. */
struct host_place {
    const char *function, *file;
    unsigned line;
    const char *module;              /* the executable or library */
    const char *directory;           /* where the compiler ran, if `file` is relative */
    const struct host_place *caller; /* the next frame outwards */
    const struct label *label;
};

/* One side of a finding. */
struct access {
    enum operation operation; /* OPERATION_NONE: there is no such side, or nothing is known of it */
    enum space space;
    uint64_t size;
    struct place place;
    bool is_in_helper;
    bool by_async_copy; /* made by the group's asynchronous copy, not by a work-item */
    bool has_global_id;
    uint64_t global_id[3];
    const char *call, *kernel; /* between commands: the function that was called, or the kernel that was launched */
    struct host_place host;    /* and where */
    struct json_t *story;      /* see rewriter/explain/story.h; or NULL */
};

/* The buffer, array or image concerned. */
struct subject {
    const char *name; /* or NULL */
    int arg;          /* -1 if it is no kernel argument */
    bool has_size;
    uint64_t size;
    bool is_null; /* the argument was a null pointer */
    bool is_sub_buffer;
    bool is_allocation;  /* SVM or USM */
    uint64_t extent[3];  /* of an image, in pixels */
    const char *label;   /* the application's name for it, or NULL */
    uint64_t whole_size; /* if it is a pool's block, the size of what it lies in */
};

/* What the facts suggest went wrong. */
enum cause {
    CAUSE_NONE,
    CAUSE_ROUNDED_UP,       /* only work-items in the last group of a rounded-up launch size overrun */
    CAUSE_HALF_SIZE,        /* the buffer is exactly half of what the kernel needs */
    CAUSE_THREE_QUARTERS,   /* the buffer is exactly three quarters of it, as with float3 */
    CAUSE_ONE_SLOT,         /* many work-items hit the same bytes */
    CAUSE_ALIASED_ARGUMENTS /* the two sides use different arguments that share memory */
};

enum relation { RELATION_UNKNOWN, RELATION_SAME_GROUP, RELATION_DIFFERENT_GROUPS };

/* Which fault between commands it is. */
enum misuse {
    MISUSE_NONE,
    MISUSE_PAST_END,
    MISUSE_NEGATIVE, /* an offset or a size so large that it must be a negative number */
    MISUSE_OVERLAP,
    MISUSE_UNORDERED,
    MISUSE_MAPPED,
    MISUSE_HOST_CHANGED,
    MISUSE_RELEASED,
    MISUSE_FREED_EARLY,
    MISUSE_RETURNED, /* to its pool */
    MISUSE_OUTLIVED, /* a released handle, whose object another keeps alive */
    MISUSE_BUFFERED, /* as MISUSE_UNORDERED, where the earlier command is a blocking write */
    MISUSE_ENDLESS_WAIT,
    MISUSE_HOST_TOUCHED,
    MISUSE_HOST_FREED,
    MISUSE_FRAME_GONE,
    MISUSE_BACKING_FREED, /* the memory under a buffer, before the command was enqueued */
    MISUSE_BACKING_RETURNED,
    MISUSE_SHORT_ARRAY
};

/* What one place has made and never given back. */
struct leak {
    uint64_t objects, references, bytes;
    struct host_place retained_in;
};

enum { MISMATCH_RANGES = 8 };

/* How the results of a replay differ, in one argument. */
struct mismatch {
    const char *device; /* that the reference ran on; NULL for the launch's own, unoptimised */
    const char *type;   /* of the argument's elements */
    uint64_t element_size;
    uint64_t values, range_count, end;   /* how many scalars differ, in how many runs, and one past their last byte */
    uint64_t ranges[MISMATCH_RANGES][2]; /* the first runs: a byte, and one past the last */
    char letter;                         /* of the first such scalar: see common/scalars.h */
    uint64_t own, reference;             /* its bits */
    bool own_is_input;
    bool is_of_twin; /* `own` is the twin's value, and `reference` the original's */
};

/* The step that made an address wrong: see rewriter/explain/blame.h. */
struct blame {
    struct json_t *told; /* NULL if none was seen */
    const struct json_t *files;
};

/* One that is passed by value. */
struct argument {
    unsigned index;
    const char *name, *type, *layout; /* as in twin_parameter */
    const unsigned char *bytes;
    size_t size;
};

/* A private variable that an unset value may have come from. */
struct unset_origin {
    const char *name;
    struct place place;
};
enum { MOST_ORIGINS = 4 };

struct finding {
    enum kind kind;
    const char *kernel; /* NULL for a buffer call */
    const char *symbol; /* its name to the driver, or NULL */
    const char *source; /* the program's text, or NULL for a binary */
    bool is_of_spirv;   /* so a place that has no line lacks debug information */
    unsigned dimensions;
    uint64_t global_size[3], local_size[3]; /* local_size is 0 if not known */
    uint64_t count;
    bool count_saturated; /* it happened at least `count` times */
    bool is_counted;      /* it repeats a finding that has its count already */

    bool has_subject;
    struct subject subject;
    bool has_offset;
    int64_t offset; /* of the access, from the subject's start */
    bool has_span;
    int64_t span[2]; /* the lowest wrong byte at this place, and one past the highest */

    /* For barrier-divergence, `access` is a barrier that its work-item waits at, and `other` is a work-item that is at
     * another barrier or, with no line, has left the kernel. */
    struct access access, other;
    enum relation relation;
    bool kernel_uses_atomics;      /* so a race may be a hand-over that lacks its fences */
    bool kernel_has_narrow_fences; /* or whose fences do not reach far enough */
    bool has_narrow_scope;         /* both sides are atomics, and the scope of one leaves out the other */
    bool is_of_sub_group;          /* barrier-divergence */
    enum cause cause;

    const struct json_t *story_files; /* what the places in the sides' stories count in */
    struct blame blame;
    uint64_t group;    /* if not 0, equal for findings that share a cause */
    int64_t needed[2]; /* out-of-bounds: the lowest byte and one past the highest, of all the launch's overruns there */
    const struct argument *arguments;
    size_t argument_count;
    const char *saved_in; /* the folder that holds the launch, or NULL */

    struct host_place called_from, created_in; /* the launch or buffer call, and the subject's creation */

    enum misuse misuse;
    uint64_t excess; /* bad-transfer: bytes past the end, or pixels along `axis` */
    unsigned axis;
    struct host_place released_in; /* use-after-release */
    enum handle_type handle;       /* of the object concerned, where `subject` does not describe it */

    const struct refusal *refusal;  /* failed-call */
    const struct misfit *misfit;    /* argument-mismatch */
    const struct subject *alias;    /* image-aliasing: the argument that reads */
    const struct host_array *array; /* host-race */
    const struct leak *leak;

    const struct mismatch *mismatch; /* replay-mismatch */
    bool by_guard_bands;             /* `span` is what changed in a copy of the buffer; no single access is known */
    struct place barrier;            /* missing-fence: the barrier that lacks the flag */
    unsigned alignment;              /* misaligned-access: what the type needs */
    int64_t value, range[2];         /* a check of values: the operand, and the range of its precondition */
    uint64_t operands[3];            /* or those of its operation; a float's bits are at the top */
    unsigned operand_count, variant; /* the variant is what the twin reported: see common/abi.h, or test.cl */
    char sign;                       /* the operator, or 0 */
    const char *name;                /* what its sites.c named, or NULL */
    struct unset_origin origins[MOST_ORIGINS]; /* uninitialized-use: up to the first with no name */
    struct place used_at;                      /* of an unset value, which there does what `name` says */
    int64_t coordinate[3];                     /* out-of-bounds in an image */
};
