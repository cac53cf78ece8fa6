/* The SPIR-V that a program was made from, and that a build of it has. Safe under threads. */
#pragma once

#include "common/cache.h"
#include "layer/objects/programs.h"

#include <jansson.h>

struct module {
    struct record record;
    struct digest digest;
    atomic_bool is_valid; /* changes: the lifter has found it so */
    size_t size;
    char bytes[];
};

struct linked_module {
    struct module *module;
    json_t *constants; /* the bits of the specialisation constants, by id, as they were at the build */
};

struct modules {
    size_t count;
    struct linked_module *at;
    char *options; /* of every step of the build, joined */
};

/* Copies the bytes. Returns false if memory ran out. */
bool modules_keep(struct program *program, const void *bytes, size_t size);
bool modules_has(const struct program *program);
void modules_specialise(struct program *program, cl_uint id, size_t size, const void *value);

/* A build with no units, or NULL if memory ran out. */
struct build *modules_compile(struct program *program, const char *options);
/* Gives a new build the modules of the inputs, if all of them are SPIR-V. */
void modules_link(struct build *build, cl_device_id device, const char *options, cl_uint count,
                  const cl_program *inputs);

/* NULL unless the build is all SPIR-V. */
const struct modules *modules_of(const struct build *build);
