/* What a program was made from, and how it was built for each device. Safe under threads. */
#pragma once

#include "layer/objects/records.h"

/* The builds of a program at one moment, the latest first. A NULL device stands for all that no earlier entry names. */
struct builds {
    struct record record;
    struct builds *earlier;
    cl_device_id device;
    struct build *build;
};

struct program {
    struct record record;
    struct context *context;
    char *text; /* NULL unless it was made from source */
    size_t length;
    const char *no_source;
    struct lock lock;
    struct builds *builds; /* changes, under the lock */
};

static inline struct program *program_find(cl_program handle) { return record_find(RECORD_PROGRAM, handle); }

/* A program that has no source, for the constant reason given. It is not yet published. NULL on failure. */
struct program *program_new(cl_context context, const char *no_source);
/* Gives it the strings of clCreateProgramWithSource. */
void program_set_source(struct program *program, cl_uint count, const char **strings, const size_t *lengths);

/* Each returns a reference, or NULL. */
struct builds *program_builds(struct program *program);
struct build *program_build_for(struct program *program, cl_device_id device);

/* Makes `build`, which may be NULL for want of memory, that of the devices; of all, if there are none. */
void program_set_build(struct program *program, cl_uint device_count, const cl_device_id *devices, struct build *build);
/* Goes back to what program_builds gave, when the driver has refused a build. */
void program_restore(struct program *program, struct builds *builds);

/* The makers of units and builds return NULL if memory ran out. A new unit or build is zeroed but for its counts. */
struct unit *unit_new(size_t header_count);
struct build *build_new(struct context *context, size_t unit_count);
struct build *build_without_source(struct context *context, const char *why);

/* What clBuildProgram or clCompileProgram is given. */
struct compilation {
    cl_uint device_count;
    const cl_device_id *devices;
    const char *options;
    cl_uint header_count;
    const cl_program *headers;
    const char **header_names;
};

struct build *build_compile(struct program *program, const struct compilation *compilation);
/* The link of the inputs as they were compiled for `device`; for NULL, as they last were. */
struct build *build_link(struct context *context, cl_device_id device, const char *options, cl_uint input_count,
                         const cl_program *inputs);
