/* Proves what it can of one launch from its sizes and its arguments. What it does not prove, the twin checks. */
#pragma once

#include "common/facts.h"
#include "common/ranges.h"

/* One of the kernel's objects, as this launch has it. Offsets count from the object's own start. */
struct proof_object {
    const void *value; /* of a parameter that is passed by value; `size` bytes */
    uint64_t size;
    uint64_t start;     /* where the parameter points: not 0 for a pointer into the middle of an allocation */
    uint64_t alignment; /* a power of two that divides the address of the object's first byte */
    uint64_t root;      /* objects with the same root share memory; 0 if it shares none */
    uint64_t origin;    /* within the root */
    const struct ranges *initialised; /* of global memory, or NULL if all of it is */
    bool wants_ranges;
};

/* Unused dimensions hold 1, and offset 0. local_size is all 0 if the driver chooses it. */
struct proof_launch {
    unsigned dimensions;
    uint64_t offset[3], global_size[3], local_size[3];
    const struct proof_object *objects; /* one for each of the kernel's */
    unsigned wanted;                    /* the PROVED_ bits that are worth any effort */
};

enum {
    PROVED_IN_BOUNDS = 1,
    PROVED_ALIGNED = 2,
    PROVED_RACE_FREE = 4,   /* no kind of race, with any site, itself included */
    PROVED_INITIALISED = 8, /* all that it reads was written before */
    PROVED_CONVERGENT = 16, /* a barrier that all of a group reach together, or none */
    PROVED_PRECONDITION = 32,
    PROVED_UNREACHED = 64
};

/* For an object that wants ranges: bytes that the launch surely reads and surely writes. */
struct proof_ranges {
    struct ranges read, written;
    bool reads_nothing_else, writes_nothing_else;
};

struct proof {
    uint8_t *sites;               /* PROVED_ bits */
    struct proof_ranges *objects; /* one for each of the kernel's */
    bool is_traced;               /* or else it only knows which objects each site may reach */
};

/* The work is bounded; past the bound, what is left is not proved. Returns false if memory ran out. */
bool proof_make(const struct kernel_facts *kernel, const struct proof_launch *launch, struct proof *proof);
void proof_free(const struct kernel_facts *kernel, struct proof *proof);
