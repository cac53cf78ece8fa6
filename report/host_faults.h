/* The particulars of findings about the host's calls. Like a finding, these borrow all that they point to. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* What the application can hold, and must give back. */
enum handle_type {
    HANDLE_NONE,
    HANDLE_DEVICE,
    HANDLE_CONTEXT,
    HANDLE_QUEUE,
    HANDLE_MEMORY,
    HANDLE_SAMPLER,
    HANDLE_PROGRAM,
    HANDLE_KERNEL,
    HANDLE_EVENT,
    HANDLE_COMMAND_BUFFER,
    HANDLE_ALLOCATION,
    HANDLE_MAPPING,
    HANDLE_TYPES
};

/* Why the driver refused a call. The comments name the fields of `struct refusal` that each one sets. */
enum refusal_cause {
    REFUSAL_UNEXPLAINED,
    REFUSAL_NULL,           /* name */
    REFUSAL_ZERO,           /* name */
    REFUSAL_NO_OBJECT,      /* name */
    REFUSAL_OTHER_CONTEXT,  /* name, and text: the parameter that it differs from */
    REFUSAL_OTHER_DEVICE,   /* name */
    REFUSAL_WAIT_COUNT,     /* given */
    REFUSAL_WAIT_ENTRY,     /* index */
    REFUSAL_ARGUMENT_UNSET, /* index, and name if it is known */
    REFUSAL_ARGUMENT_INDEX, /* given, limit */
    REFUSAL_DIMENSIONS,     /* given, limit */
    REFUSAL_INDIVISIBLE,    /* index, given: the local size, limit: the global size */
    REFUSAL_LOCAL_SIZE,     /* index, given, limit */
    REFUSAL_GROUP_SIZE,     /* given, limit */
    REFUSAL_REQUIRED_SIZE,  /* index, given (0 if there is no local size), limit */
    REFUSAL_LOCAL_MEMORY,   /* given, limit */
    REFUSAL_BUILD_LOG,      /* text */
    REFUSAL_OPTIONS,        /* text */
    REFUSAL_NOT_BUILT,
    REFUSAL_BUILD_FAILED, /* text */
    REFUSAL_KERNEL_NAME,  /* name, and text: the program's kernels */
    REFUSAL_TOO_LARGE,    /* name, given, limit */
    REFUSAL_HOST_POINTER, /* given: whether there is one */
    REFUSAL_FLAGS,        /* text: the two that exclude each other */
    REFUSAL_HOST_ACCESS,  /* text: the flag that forbids it */
    REFUSAL_MISALIGNED,   /* name, given, limit */
    REFUSAL_PAST_PARENT,  /* given: the region's end, limit */
    REFUSAL_NESTED,
    REFUSAL_IMAGE_FORMAT, /* given: the channel order, limit: the data type */
    REFUSAL_PATTERN,      /* given */
    REFUSAL_NOT_MAPPED,
    REFUSAL_SET_TWICE,
    REFUSAL_CAUSES
};

/* failed-call */
struct refusal {
    int status; /* 0 for a call that has only NULL to fail with */
    enum refusal_cause cause;
    const char *name, *text;
    unsigned index;
    uint64_t given, limit;
    bool is_preempted; /* clsan returned the error, because the driver would have aborted */
};

/* What a parameter takes, or what it was given. */
enum argument_class {
    CLASS_UNKNOWN,
    CLASS_VALUE,
    CLASS_BUFFER,
    CLASS_LOCAL, /* a size with no value */
    CLASS_IMAGE,
    CLASS_SAMPLER,
    CLASS_POINTER, /* SVM or USM */
    CLASS_OTHER_OBJECT
};

enum misfit_cause {
    MISFIT_NONE,
    MISFIT_CLASS,
    MISFIT_SIZE,
    MISFIT_CONTEXT,
    MISFIT_IMAGE_TYPE,
    MISFIT_HANDLE_INSIDE, /* a struct holds a cl_mem at `offset`, where the kernel has a pointer */
    MISFIT_REFUSED        /* only the driver's status is known */
};

/* argument-mismatch */
struct misfit {
    enum misfit_cause cause;
    unsigned index;
    const char *name, *type; /* of the parameter, or NULL */
    const char *members;     /* of a struct: "NAME at OFFSET", with commas between; or NULL */
    enum argument_class wanted, given;
    uint64_t wanted_size, given_size, offset;
    const char *given_type; /* of an image */
    int status;             /* that the driver refused it with, or 0 */
};

/* Where the host's memory lies. */
enum host_storage { STORAGE_UNKNOWN, STORAGE_HEAP, STORAGE_STACK, STORAGE_STATIC };

/* host-race: an array that is shorter than a transfer. */
struct host_array {
    enum host_storage storage;
    const char *name; /* or NULL */
    uint64_t room;    /* bytes from the pointer to its end */
    bool is_at_most;  /* only the end of its stack frame is known */
};
