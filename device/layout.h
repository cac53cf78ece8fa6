/* What the host and the twin both read and write: the checks' switches, the plan and the results. Compiled as C and as
 * OpenCL C, so it uses only `uint` and `ulong`. */
#ifndef CLSAN_LAYOUT_H
#define CLSAN_LAYOUT_H

#ifndef CLSAN_ON_DEVICE
#include "common/abi.h"

#include <sys/types.h>
#endif

/* What the twin does at one site. */
enum {
    CLSAN_CHECK_BOUNDS = 1, /* at a precondition: its operand's */
    CLSAN_CHECK_ALIGNMENT = 2,
    CLSAN_CHECK_FLAGS = 4, /* what the object's flags forbid, or ask to have noted */
    CLSAN_CHECK_RACES = 8,
    CLSAN_CHECK_WRITTEN = 16, /* a read tests the map of written bytes, and a write marks it; an origin is followed */
    CLSAN_CHECK_ALL = 31,
    CLSAN_CHECK_BITS = 5 /* above them, if not 0, which clsan_deferred_report a load has, counting from 1 */
};

enum {
    CLSAN_NO_READS = 1,
    CLSAN_NO_WRITES = 2,
    CLSAN_HAS_CELLS = 4,
    CLSAN_HAS_LANE_CELLS = 8,
    CLSAN_HAS_MAP = 16,
    CLSAN_IS_NOTED = 32,          /* in the results' `touched` */
    CLSAN_SAMPLER_UNBOUNDED = 64, /* it leaves coordinates outside the image undefined */
    CLSAN_SAMPLER_NORMALISES = 128,
    CLSAN_FLAG_BITS = 8 /* above them, the shift of the object's cells, or the channels that an image lacks */
};

/* An object is known by its index among the kernel's, or else among the allocations that are no arguments. */
enum { CLSAN_FIRST_INDIRECT = 1 << 24, CLSAN_NO_OBJECT = 0x7fffffff };

/* One of the objects that work-items share. For global memory `cells` and `lane_cells` count cells of the shadow, and
 * `map` bytes of the object's own map; for local memory they count from the start of a work-group's slot. An image has
 * its width, height and depth in `size`, `start` and `cells`, and its cells in `lane_cells`. An allocation that is no
 * argument has its address in `start`. */
struct clsan_entry {
    ulong size, start, cells, lane_cells, map, flags;
};

/* Where some fields of a cell lie, for the steps that need not unpack it: see cell.h. */
struct clsan_cell_masks {
    ulong time, item;
    ulong history;   /* all that it keeps of accesses before a barrier, and of watchers */
    ulong peer_unit; /* the lowest bit of `peer`, or 0 if that is left out */
};

/* The scratch buffer holds the areas named here, at offsets that count 32-bit words. */
struct clsan_plan {
    ulong cell_layout[2]; /* for global and local memory: see cell.h */
    struct clsan_cell_masks cell_masks[2];
    uint fence_bits, sub_group_bits;
    uint slot_count, slot_words, slot_groups; /* only the first slot_groups work-groups get a slot */
    uint slot_users, group_slots, slots;
    uint releases, release_mask, group_masks, carried;
    uint entry_mask, first_indirect, indirect_count, class_owners;
};

enum clsan_fault {
    CLSAN_FAULT_NONE,
    CLSAN_FAULT_BOUNDS,
    CLSAN_FAULT_ALIGNMENT,
    CLSAN_FAULT_FLAGS,
    CLSAN_FAULT_UNWRITTEN,
    CLSAN_FAULT_RACE,
    CLSAN_FAULT_SAME_VALUE,
    CLSAN_FAULT_MISSING_FENCE,
    CLSAN_FAULT_LANES,
    CLSAN_FAULT_DIVERGENCE,
    CLSAN_FAULT_COPY,
    CLSAN_FAULT_USE,   /* its variant is the marks of the value, without their lowest bit */
    CLSAN_FAULT_VALUE, /* of the kind that its site checks */
    CLSAN_FAULTS
};

/* The words that the state machine's rendezvous needs: see machine.cl. */
enum { CLSAN_QUESTIONS = 3, CLSAN_VOTES = 3 * 2 * CLSAN_QUESTIONS };
/* Races count an image's pixels as so many bytes each. */
enum { CLSAN_PIXEL_LOG2 = 4 };

/* Why a twin stopped checking something. */
enum {
    CLSAN_GAP_TIME = 1,
    CLSAN_GAP_ENTRIES = 2,
    CLSAN_GAP_POINTER = 4,
    CLSAN_GAP_COPIES = 8,
    CLSAN_GAP_NEIGHBOUR = 16,
    CLSAN_GAP_UNSET = 32,
    CLSAN_HAS_READ_UNSET = 64 /* no gap: a private variable was read before it was set */
};

/* A fault is known by its kind, its site, and a variant of 8 bits: its object, and for a race also its other side. */
enum { CLSAN_KEY_KIND_BITS = 4, CLSAN_KEY_SITE_PLACE = 12, CLSAN_MOST_COUNTED = 1 << 24 };
#define CLSAN_FAULT_KEY(fault, site, other)                                                                            \
    ((uint)(fault) | ((uint)(other)&0xff) << CLSAN_KEY_KIND_BITS | (uint)(site) << CLSAN_KEY_SITE_PLACE)

/* In a race's `detail`: how the accessor that the cell names stands to this one. The site of the last barrier is above.
 */
enum { CLSAN_OTHER_ITEM = 1, CLSAN_OTHER_GROUP = 2, CLSAN_LOCAL_CELL = 4, CLSAN_SCOPE_CELL = 8, CLSAN_DETAIL_BITS = 4 };

/* The first fault of its key describes it; the later ones only count, and widen the span. */
struct clsan_fault_entry {
    uint key, count;
    uint below, above; /* the span of offsets, as distances from the far ends of an int's range */
    uint object, detail;
    uint path, unused; /* the calls that led there: see rewriter/analyse/call_paths.h; or CLSAN_NO_PATH */
    ulong who;         /* the work-item's linear global id */
    ulong offset;      /* or an operand's value */
    ulong extra;       /* a race's cell, or an image's coordinates y and z */
};

/* The complement of the lowest byte's offset, and one past the highest; both 0 at first. */
struct clsan_span {
    uint below, end;
};
enum { CLSAN_NOTED_ARGUMENTS = 24 };

/* Followed by the table of faults. */
struct clsan_results {
    ulong zeros[CLSAN_LONGEST_DEFERRED_LOAD / 8]; /* what a load with no branch reads where it overruns */
    uint gaps, any;
    uint local_size[3], item_stride;
    struct clsan_span touched[CLSAN_NOTED_ARGUMENTS][2]; /* by reads, and by writes */
};

/* The results buffer has a part for each tag. */
enum { CLSAN_MOST_ENTRIES = 1024, CLSAN_RESULTS_STRIDE = 512 + CLSAN_MOST_ENTRIES * sizeof(struct clsan_fault_entry) };

#ifndef CLSAN_ON_DEVICE
_Static_assert(CLSAN_MOST_ENTRIES <= 1 << CLSAN_PATH_PLACE, "a path lies above the mask of the table");
_Static_assert(CLSAN_FAULTS <= 1 << CLSAN_KEY_KIND_BITS, "a fault's kind must fit its key");
_Static_assert(CLSAN_KEY_SITE_PLACE + CLSAN_SITE_INDEX_BITS <= 32, "a site must fit a fault's key");
_Static_assert((CLSAN_MOST_SUSPEND_POINTS + 1L) << CLSAN_SITE_INDEX_BITS < CLSAN_AT_BARRIER - 1,
               "a suspend point's number leaves room for that bit, and is not the exit");
_Static_assert(CLSAN_RESULTS_STRIDE % CLSAN_LONGEST_DEFERRED_LOAD == 0, "the zeros are aligned for any load");
_Static_assert(CLSAN_CHECK_ALL == (1 << CLSAN_CHECK_BITS) - 1,
               "each check's bit must lie below a deferred report's number");
_Static_assert(CLSAN_CHECK_WRITTEN << 1 == 1 << CLSAN_CHECK_BITS, "the last check's bit must be the highest");
#endif

#endif
