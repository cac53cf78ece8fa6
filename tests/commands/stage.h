/* What the scenarios of faults between commands share. Each commits its fault if its argument is "faulty", and is
 * correct otherwise. */
#pragma once

#include "tests/host/scene.h"

enum { INTS = 256, SIZE = INTS * sizeof(cl_int), HALF = SIZE / 2, SIDE = 8 };

struct stage {
    bool faulty;
    struct scene scene;
    cl_context context;
    cl_command_queue queue, other;
    cl_mem buffer;  /* of SIZE bytes, all written */
    cl_kernel fill; /* (out): sets out[i] to 1; it is given `buffer` */
    cl_int values[INTS], results[INTS];
};

struct stage *stage_open(const char *argument, cl_command_queue_properties properties);
/* Waits for both queues. */
void stage_close(struct stage *stage);

/* SIDE by SIDE pixels of 4 bytes. */
cl_mem make_image(const struct stage *stage);
/* Launches `fill` on the ints from `first`. */
cl_int fill(const struct stage *stage, cl_command_queue queue, size_t first, size_t count, cl_event *event);
/* Reads all of `buffer` into `results`, without blocking. `after` may be NULL. */
void read_after(struct stage *stage, cl_command_queue queue, cl_event after);
