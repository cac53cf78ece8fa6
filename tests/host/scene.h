/* What the scenarios share. Each scenario is a small application that prints all that it can observe, so that a run
 * under clsan can be compared with a bare one. */
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/opencl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/check.h"

#define OK(call) CHECK((call) == CL_SUCCESS)

/* Allocations are padded well past this many ints, so the kernel's read of one more does no harm in a bare run. */
enum { ITEMS = 60, BYTES = ITEMS * sizeof(cl_int) };

/* Kernel `step_up`(out, in) sets out[i] = in[i] + STEP, and on its line 4 reads one past the end of `in`. That finding
 * shows that a launch was checked. */
extern const char *step_source;

/* Gives the program of `step_up` a variable, which only some drivers allow with no option. */
void step_with_variable(void);

struct scene {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_mem in, out; /* in[i] is i */
};

struct scene scene_open(cl_uint platform, cl_command_queue_properties properties);
void scene_close(struct scene *scene);

cl_program make_program(const struct scene *scene, const char *source);
cl_kernel make_kernel(const struct scene *scene, cl_program program);
/* `step_up`, built with STEP=1 and given the scene's buffers. */
cl_kernel make_step(const struct scene *scene);
void launch(const struct scene *scene, cl_kernel kernel, cl_event after, cl_event *event);
/* Reads `out`, and checks that out[i] is i + step. */
void expect_step(const struct scene *scene, int step);
/* The two together. It releases the kernel. */
void run_step(const struct scene *scene, cl_kernel kernel, int step);

/* Each SCENARIO can be run by its name, with one more argument or NULL. */
struct scenario {
    const char *name;
    void (*run)(const char *argument);
};

#define SCENARIO(name)                                                                                                 \
    static void name(const char *argument);                                                                            \
    __attribute__((used, section("scenarios"))) static const struct scenario entry_##name = {#name, name};             \
    static void name(__attribute__((unused)) const char *argument)
