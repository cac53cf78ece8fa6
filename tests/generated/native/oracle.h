/* The oracle runs a kernel that clang built for the host, and prints what it does; trace.py gives the format.
 * schedule.c runs the work-items by turns, and memory.c serves their loads and stores. The functions named oracle_ are
 * called by the code that instrument.py makes, and by builtins.cl.
 */
#pragma once
#include <stdint.h>

#include "job.h"

enum { MAX_ACCESS = 512, LOADS_IN_FLIGHT = 8 };

typedef struct {
    size_t number, group;       /* counted through the whole launch */
    size_t barriers, fences[2]; /* how many it has passed, and how many of them named local and global memory */
    unsigned clock;             /* how many fences it has passed that reach the device */
    unsigned copies, waits;     /* how many of each its group has made */
    unsigned copy;              /* the number of the one that it is making, or 0 */
    unsigned line;
    unsigned next_load;
    _Alignas(128) unsigned char loaded[LOADS_IN_FLIGHT][MAX_ACCESS];
} WorkItem;

extern WorkItem *current;

/* Ends a run whose result the language does not define. */
_Noreturn void oracle_give_up(const char *why);
/* clang's own checks: one of arithmetic, by its number, which ends the run; and that of an array's index. */
_Noreturn void oracle_trap(unsigned char check, unsigned line);
void oracle_bad_index(void);
void maybe_switch(void);
void oracle_barrier(unsigned flags);
/* Waits for the group, which must all give the same. Returns whether this is its first work-item. */
bool meet(uint64_t arguments);
void oracle_fence(bool releases, bool acquires);
/* An operation on floats has been made. Its two operands and its result lie so many floats apart. */
void oracle_floats(const float *floats, size_t lanes, size_t apart, unsigned line);
size_t oracle_query(unsigned what, unsigned dimension);
uint64_t oracle_call(unsigned line, unsigned site);
void oracle_return(uint64_t path);

/* Makes the arguments' objects and gives their values. Bytes that nothing has written hold `garbage`. */
void memory_start(const Job *job, unsigned char garbage, uint64_t *values);
void memory_start_group(void);
void memory_print(const Job *job);

/* A line of 0 is that of the last call. A mask has a bit for each byte that is used, repeated after 64. */
void oracle_static(size_t id, const void *constant_bytes, size_t size);
uint64_t oracle_private(const void *bytes, size_t size);
void *oracle_load(uint64_t address, size_t size, size_t alignment, uint64_t mask, unsigned line);
void oracle_store(uint64_t address, const void *bytes, size_t size, size_t alignment, uint64_t mask, unsigned line);
void oracle_fill(uint64_t address, unsigned char byte, size_t size, unsigned line);
/* The fourth place of a vector of three, at which a store may leave anything. */
void oracle_padding(uint64_t vector, size_t size);
void *oracle_atomic(uint64_t address, size_t size);
void *oracle_scoped_atomic(uint64_t address, size_t size, bool is_narrow);
uint64_t oracle_pixel(uint64_t image, int x, int y);

/* An event is the number of its copy. */
uint64_t oracle_copy(uint64_t to, uint64_t from, size_t size, size_t count, size_t to_stride, size_t from_stride,
                     uint64_t event);
void oracle_wait(int count, uint64_t events);
