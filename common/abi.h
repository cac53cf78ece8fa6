/* What the library, the rewriter and the code on the device must agree on. Compiled as C and as OpenCL C. */
#ifndef CLSAN_ABI_H
#define CLSAN_ABI_H

/* Numbered as clang does. */
enum clsan_space { CLSAN_NO_SPACE, CLSAN_GLOBAL, CLSAN_LOCAL, CLSAN_CONSTANT, CLSAN_PRIVATE_SPACE, CLSAN_GENERIC };

/* A site's index shares a word with a fault's kind in the table of faults, and with the number of a suspend point. */
enum {
    CLSAN_SITE_INDEX_BITS = 19,
    CLSAN_SITE_MASK = (1 << CLSAN_SITE_INDEX_BITS) - 1, /* which also stands for no site */
    CLSAN_MOST_SITES = CLSAN_SITE_MASK
};
/* A suspend point has the bit CLSAN_AT_BARRIER unless it is at a copy, a wait or a collective. */
enum { CLSAN_MOST_SUSPEND_POINTS = 2000, CLSAN_AT_BARRIER = 1 << 30, CLSAN_AT_EXIT = 0x7fffffff };

/* The calls that a work-item is in share a word with the mask of the table of faults, and lie above it. */
enum { CLSAN_PATH_PLACE = 10, CLSAN_PATH_BITS = 21, CLSAN_NO_PATH = 1 << CLSAN_PATH_BITS };

/* The variants of a divergence. The first names the barrier of another work-item, unless that has left. */
enum { CLSAN_ELSEWHERE, CLSAN_NOT_JOINED, CLSAN_OTHER_ROUND, CLSAN_OTHER_ARGUMENTS };
/* Those of an unfinished copy. */
enum { CLSAN_NEVER_AWAITED, CLSAN_NO_EVENT };

/* An unset value has an origin: a load of shared memory that nothing wrote, or a private variable. The rewriter knows
 * which origins can reach each use, by a number that a few may share. The twin knows which did, by a bit of a byte that
 * more share: their mark. */
enum { CLSAN_SHARED_ORIGINS = 30, CLSAN_PRIVATE_ORIGINS = 32, CLSAN_SHARED_MARKS = 0x0e, CLSAN_PRIVATE_MARKS = 0xf0 };
#define CLSAN_MARK(origin) ((origin) < CLSAN_SHARED_ORIGINS ? 2 << (origin) % 3 : 16 << (origin) % 4)

/* Atomics are told apart by classes of address. The high ones are for those that reach only the work-group. */
enum { CLSAN_CLASSES = 32, CLSAN_GRID_CLASSES = 24 };
/* The sides of asynchronous copies that a work-group can have in flight, and their events. */
enum { CLSAN_MOST_COPIES = 32, CLSAN_MOST_EVENTS = CLSAN_MOST_COPIES / 2 };
/* The most bytes of a load whose bounds are checked with no branch. */
enum { CLSAN_LONGEST_DEFERRED_LOAD = 64 };
/* An optimiser's time grows much faster than the function, so past so many sites that have a check, it is a call. */
enum { CLSAN_MANY_SITES = 300 };

/* To explain a finding, the rewriter asks for the contents of buffers in pieces of this size. */
enum { CLSAN_CHUNK_BYTES = 256 << 10 };

/* The parameters that a twin has after the application's, as BUFFER(type, name). A tag, the maps and the slot
 * follow them. */
#define CLSAN_HIDDEN_BUFFERS(BUFFER)                                                                                   \
    BUFFER(const struct clsan_plan *__restrict, plan)                                                                  \
    BUFFER(uchar *, results)                                                                                           \
    BUFFER(ulong *, shadow)                                                                                            \
    BUFFER(uint *, scratch)

#endif
