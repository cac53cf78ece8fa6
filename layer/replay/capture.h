/* Captures a launch, with no wait on the host. */
#pragma once

#include "layer/objects/chain.h"
#include "layer/replay/captured/captured.h"
#include "layer/twin/twin.h"

/* Where the bytes of one of a captured launch's files are, in memory that the launch keeps. */
struct source {
    struct memory *memory;
    size_t offset;
    bool is_borrowed; /* an allocation that is no argument, which the application is free to release at any time */
};

struct capture {
    struct captured_launch captured;            /* without its program: see sources.h */
    const struct twin_description *description; /* or NULL */
    cl_kernel kernel;                           /* of the application's own build, or NULL if it is not needed */
    cl_event ready; /* the captured launch's files are filled, and must be kept, until this has ended; or NULL */
    size_t size;    /* of those files */
    bool is_whole;  /* if not, `trouble` says why */
    struct trouble trouble;
    bool is_enqueued, is_compared;
    uint64_t number;  /* see recording.h */
    char *folder;     /* where it has been saved, or NULL */
    bool owns_folder; /* and no launch like it was there first */

    struct file *outputs; /* see outputs.h */
    bool is_alone;        /* nothing else could write to its memory while it ran */
    size_t source_count;
    struct source sources[]; /* in the order of the files */
};

/* Returns NULL if memory ran out. The caller takes over the reference to `ready`. */
struct capture *capture_take(struct launch *launch, bool wants_kernel);
/* Has the chain fill `file`, which may be NULL, from the source. */
bool capture_read(struct capture *capture, struct chain *chain, const struct source *source, struct file *file);
/* Adds the names of the launch's device and driver. */
void capture_note_device(json_t *manifest, const struct launch *launch);
void capture_free(struct capture *capture);
