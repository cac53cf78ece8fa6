/* What clsan knows of the application's objects. Records are counted, and outlive their handles for as long as a launch
 * or another record refers to them. The fields here do not change once a record is published, unless they say so. */
#pragma once

#include "common/invariant.h"
#include "common/locks.h"
#include "layer/process/callers.h"
#include "layer/process/driver.h"
#include "layer/process/record.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Commands and user events are numbered from 1, as they come. 0 stands for one that clsan did not see. */
typedef uint64_t ticket;

struct context {
    struct record record;
    cl_context handle;
    atomic_uint queue_count; /* changes: those that the application holds */
};

struct queue {
    struct record record;
    cl_command_queue handle;
    struct context *context;
    cl_device_id device;
    /* These change, with OpenCL 1.0's clSetCommandQueueProperty. */
    atomic_bool out_of_order; /* it may be */
    atomic_bool is_loose;     /* it is known to be */
};

enum memory_kind { MEMORY_BUFFER, MEMORY_IMAGE, MEMORY_PIPE, MEMORY_SVM, MEMORY_USM };

/* A buffer, sub-buffer, image, SVM or USM allocation, or a pool's block. The last few thousand that were released can
 * still be found, as copies that have `released` set, no context, and themselves as their root. */
struct memory {
    struct record record;
    enum memory_kind kind;
    struct context *context;
    cl_mem handle;              /* NULL for SVM and USM */
    void *address;              /* of an SVM or USM allocation */
    struct memory *root;        /* itself, unless it is made from a buffer or lies on an allocation */
    uint64_t serial;            /* never used again in this process */
    size_t origin, size;        /* within the root */
    cl_mem_flags flags;         /* with those that a sub-buffer inherits */
    size_t extent[3];           /* of an image, in pixels and layers; 1 where it has no such dimension */
    struct written *written;    /* on a root: see written.h */
    struct memory *parent;      /* what it was made from, or NULL */
    struct memory *storage;     /* the allocation that its host pointer is in, or NULL */
    struct memory *whole;       /* if it is a pool's block, what it lies in: see pools.h */
    bool has_other_ways;        /* it has properties, which may give it an address that a kernel can use */
    bool has_levels;            /* a mipmapped image */
    void *host_pointer;         /* the application's memory, under CL_MEM_USE_HOST_PTR */
    size_t tail;                /* of an allocation: the bytes that clsan added after its size, as a guard band */
    size_t pixel_size;          /* of an image */
    unsigned lacking_channels;  /* of an image: a bit for each of red, green, blue and alpha */
    bool fine_grained;          /* the host may use this allocation without mapping it */
    atomic_bool released;       /* changes: the application has released or freed it, and all that was made from it */
    atomic_uint users;          /* changes: 1 for the application, and 1 for each unreleased object made from it */
    _Atomic uint64_t changes;   /* changes: on a root, grows with each command that may write to it */
    atomic_uint openings;       /* changes: on a root, the ways in which it may now be written with no command */
    atomic_uint borrowers;      /* changes: see memory_borrow */
    atomic_bool was_mapped;     /* changes: on a root */
    atomic_bool is_quarantined; /* changes: it is freed, but its addresses cannot be in other use */
    atomic_bool is_returned;    /* changes: a block that its pool has taken back */
    const char *_Atomic name;   /* changes: the application's for it, or NULL */
    struct callers created, ended; /* `ended` is set before `released` or `is_returned` */
};

static inline const struct memory *memory_whole(const struct memory *memory) {
    return memory->whole ? memory->whole : memory;
}

/* Adds what the application has said of the memory. */
void memory_describe(const struct memory *memory, struct subject *subject);

/* One translation unit, as it was at the application's build or compile call. */
struct unit {
    struct record record;
    char *text; /* the application's strings, joined, with a NUL after them */
    size_t length;
    char *options;       /* never NULL */
    size_t header_count; /* the header programs of clCompileProgram */
    char **header_names, **header_texts;
    char *snapshot; /* from snapshot_take, or NULL; plain text that can be stored, freed with the unit */
    char *places;   /* if the text was lifted from SPIR-V: the lifter's JSON that says where its lines come from */
};

/* One successful build or link of a program. Building again makes a new one. */
struct build {
    struct record record;
    struct context *context;
    size_t unit_count; /* 0 if some part has no source; `no_source` then says why */
    struct unit **units;
    const char *no_source;
    char *link_options; /* NULL unless it came from clLinkProgram */
    /* These change. They say which of the original and the twin has the values of the program's variables. */
    atomic_bool original_ran, twin_has_variables, split_was_said;
};

/* Whether its text is clsan's own, made from SPIR-V, and so nothing to show or to save. */
static inline bool build_is_lifted(const struct build *build) { return build->unit_count && build->units[0]->places; }

enum arg_kind {
    ARG_UNSET,
    ARG_VALUE,    /* clSetKernelArg with a value: `memory` is set if those bytes are a memory object's handle */
    ARG_NO_VALUE, /* clSetKernelArg with NULL: `size` bytes of local memory, or a null buffer */
    ARG_POINTER   /* SVM or USM: `memory` is the allocation that holds `pointer`, or NULL */
};

struct arg {
    enum arg_kind kind;
    size_t size;
    const void *value;
    const void *pointer;
    struct memory *memory;
    cl_int(CL_API_CALL *set_pointer)(cl_kernel, cl_uint, const void *); /* the driver's call that set `pointer` */
};

static inline bool arg_equals(const struct arg *a, const struct arg *b) {
    return a->kind == b->kind && a->size == b->size && a->memory == b->memory && a->pointer == b->pointer &&
           a->set_pointer == b->set_pointer && (a->kind != ARG_VALUE || !memcmp(a->value, b->value, a->size));
}

struct kernel {
    struct record record;
    cl_kernel handle;
    const char *name;
    struct build *build;
    cl_uint arg_count;
    struct program *program;
    struct settings *settings; /* the arguments and exec info: see settings.h */
    /* If the program was built differently for some devices: the same kernel, with the build that `device` has. */
    struct kernel *sibling;
    cl_device_id device;
    /* A launch of SPIR-V has a record from layer/lift in its kernel's place. Its name is demangled, and pointers that
     * lie inside its arguments are further arguments. */
    const char *symbol, *entry; /* its name to the driver, and in the build's text */
    cl_uint own_arg_count;      /* to the driver */
    const struct inner_pointer *inner_pointers;
};

struct inner_pointer {
    cl_uint holder; /* an argument */
    size_t offset;
};

/* The application's argument that an argument of a launch is, or lies in. */
static inline int kernel_own_argument(const struct kernel *kernel, int index) {
    return index < (int)kernel->own_arg_count ? index
                                              : (int)kernel->inner_pointers[index - (int)kernel->own_arg_count].holder;
}

/* An event that the application holds. Only those given to event_add have a record. */
struct event {
    struct record record;
    cl_event handle;
    atomic_uint hidden_references; /* changes: clsan's own references to the handle, which queries leave out */
    atomic_bool open;              /* changes: a user event whose status is not set yet */
    _Atomic ticket ticket;         /* of its command */
    cl_command_type shown_type;    /* if not 0, the answer to CL_EVENT_COMMAND_TYPE */
    cl_event timed[2];             /* if set, profiling queries get the start of the first and the end of the second */
};

/* Each returns a reference, to be given to record_release, or NULL if the handle is not known. */
static inline struct context *context_find(cl_context handle) { return record_find(RECORD_CONTEXT, handle); }
static inline struct queue *queue_find(cl_command_queue handle) { return record_find(RECORD_QUEUE, handle); }
static inline struct memory *memory_find(cl_mem handle) { return record_find(RECORD_MEMORY, handle); }
static inline struct kernel *kernel_find(cl_kernel handle) { return record_find(RECORD_KERNEL, handle); }
static inline struct event *event_find(cl_event handle) { return record_find(RECORD_EVENT, handle); }
/* Likewise, for a handle that the call under way was given: see record_find_given. */
static inline struct queue *queue_given(cl_command_queue handle) { return record_find_given(RECORD_QUEUE, handle); }
static inline struct memory *memory_given(cl_mem handle) { return record_find_given(RECORD_MEMORY, handle); }
static inline struct kernel *kernel_given(cl_kernel handle) { return record_find_given(RECORD_KERNEL, handle); }
/* The SVM or USM allocation that holds the byte. If it is `released`, malloc may have reused the address since. */
struct memory *memory_at(const void *pointer);

/* Starts the record of an event that the application is about to get, unless it has one, and lends it until the wrapper
 * returns. NULL if memory ran out. The record leaves the table when the application releases the event. */
struct event *event_add(cl_event handle);
/* Whether some user event's status is not set yet, so that a command may be waiting for the application. */
bool event_any_open(void);
/* Follow a clCreateUserEvent and a clSetUserEventStatus that succeeded. */
void event_open(cl_event handle);
void event_close(cl_event handle);
/* Takes clsan's traces out of the driver's answer to clGetEventInfo. */
void event_disguise(cl_event handle, cl_event_info name, void *value);

/* The body of clSVMFree and its like, to be called before the driver's: marks the allocation at `address` released. */
void allocation_free(const void *address);

/* Something that clsan could not follow may have written to any memory, so all of it now counts as written. */
void memory_assume_all_written(void);

/* Gives `target`, a hidden kernel, the argument as the application set it. */
cl_int arg_apply(const struct arg *arg, cl_kernel target, cl_uint index);
