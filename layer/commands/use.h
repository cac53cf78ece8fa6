/* The bytes that a command reads or writes in one buffer, image or allocation, or in the host's memory. */
#pragma once

#include "common/ranges.h"
#include "layer/commands/transfer.h"

/* Bytes count from the start of the root. An image counts on its own, as if its pixels were tightly packed. */
struct use {
    struct memory *memory; /* NULL for the host's memory, whose bytes are addresses */
    int arg;               /* -1 in a transfer */
    const char *name;      /* of the argument, or NULL */
    bool writes;
    struct range hull;   /* nothing outside it is used; it ends at UINT64_MAX if the numbers overflow */
    struct block block;  /* of a transfer */
    struct ranges bytes; /* those that are surely used, once they have been listed */
    bool is_vague;       /* the launch may use others too */
};

/* False if the transfer has no such side, or it is empty or unknown. The use borrows the side's memory. */
bool use_of_side(const struct transfer *transfer, const struct side *side, struct use *use);
/* Where byte 0 of the use's memory lies, as its bytes are counted. */
uint64_t use_origin(const struct use *use);
/* Whether it stays inside its memory. */
bool use_fits(const struct use *use);
/* Equal for uses whose bytes are counted alike. */
uint64_t use_space(const struct use *use);
/* Whether the hulls overlap, and one of the two writes. */
bool use_may_clash(const struct use *a, const struct use *b);

/* Lists the bytes of a transfer's block, for the caller to clear. */
void use_list_block(struct use *use);

/* Makes the use's memory the subject of a finding, and `bytes` the bytes concerned. */
void use_describe(const struct use *use, struct range bytes, struct finding *finding);
