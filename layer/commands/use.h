/* The bytes that a command reads or writes in one buffer, image or allocation, or in the host's memory. */
#pragma once

#include "common/ranges.h"
#include "layer/objects/records.h"

/* `rows` of `width` bytes in each of `slices`, from `start` in a side's memory or, if it has none, from its pointer.
 * The numbers can be trusted only if the driver accepts the call. */
struct block {
    size_t start, width, rows, slices, row_pitch, slice_pitch;
};

static inline bool block_is_dense(struct block block) {
    return (block.rows == 1 || block.row_pitch == block.width) &&
           (block.slices == 1 || block.slice_pitch == block.rows * block.width);
}

/* Rows are counted through all the slices. */
static inline size_t block_row_start(struct block block, size_t row) {
    return block.start + row / block.rows * block.slice_pitch + row % block.rows * block.row_pitch;
}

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
