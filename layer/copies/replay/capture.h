/* Makes a specimen of a launch, with no wait on the host. */
#pragma once

#include "layer/copies/specimen/specimen.h"
#include "layer/twin/twin.h"

struct capture {
    struct specimen specimen;                   /* without its program: see sources.h */
    const struct twin_description *description; /* or NULL */
    cl_kernel kernel;                           /* of the application's own build, or NULL if it is not needed */
    cl_event ready; /* the specimen's files are filled, and must be kept, until this has ended; or NULL */
    size_t size;    /* of those files */
    bool is_whole;  /* if not, `trouble` says why */
    struct trouble trouble;
    bool is_enqueued;
};

/* Returns NULL if memory ran out. The caller takes over the reference to `ready`. */
struct capture *capture_take(struct launch *launch, bool wants_kernel);
void capture_free(struct capture *capture);
