/* What clsan knows of the application's objects. Records are counted, and outlive their handles for as long as a launch
 * or another record refers to them. The fields here do not change once a record is published, unless they say so. */
#pragma once

#include "layer/driver.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct context {
    cl_context handle;
};

struct queue {
    cl_command_queue handle;
    struct context *context;
    cl_device_id device;
    bool out_of_order;
    struct workspaces *workspaces; /* the twin module's; freed by twin_forget_queue */
};

enum memory_kind { MEMORY_BUFFER, MEMORY_IMAGE, MEMORY_PIPE, MEMORY_SVM, MEMORY_USM };

/* A buffer, sub-buffer, image, or SVM or USM allocation. */
struct memory {
    enum memory_kind kind;
    struct context *context;
    cl_mem handle;           /* NULL for SVM and USM */
    void *address;           /* of an SVM or USM allocation */
    struct memory *root;     /* itself, unless it is a sub-buffer or an image made from a buffer */
    uint64_t serial;         /* never used again in this process */
    size_t origin, size;     /* within the root */
    cl_mem_flags flags;      /* with those that a sub-buffer inherits */
    size_t extent[3];        /* of an image, in pixels and layers; 1 where it has no such dimension */
    struct written *written; /* on a root: see written.h */
};

/* One translation unit, as it was at the application's build or compile call. */
struct unit {
    char *text; /* the application's strings, joined, with a NUL after them */
    size_t length;
    char *options;       /* never NULL */
    size_t header_count; /* the header programs of clCompileProgram */
    char **header_names, **header_texts;
    char *snapshot; /* from twin_snapshot, or NULL; plain text that can be stored, freed with the unit */
};

/* One successful build or link of a program. Building again makes a new one. */
struct build {
    struct context *context;
    size_t unit_count; /* 0 if some part has no source; `no_source` then says why */
    struct unit **units;
    const char *no_source;
    char *link_options;       /* NULL unless it came from clLinkProgram */
    struct twin_build *twins; /* the twin module's; freed by twin_forget_build */
};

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

struct kernel {
    cl_kernel handle;
    const char *name;
    struct build *build;
    cl_uint arg_count;
};

/* Gives `target`, a hidden kernel, the argument as the application set it. */
cl_int arg_apply(const struct arg *arg, cl_kernel target, cl_uint index);
