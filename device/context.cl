/* What a work-item carries through the twin, and the objects that its pointers came from. The files here are joined, in
 * the order that CMakeLists.txt gives, in front of the rewritten source. layer/twin/definitions.c sets the switches. */

#define CLSAN_INLINE static inline __attribute__((always_inline))
/* A slow path takes only numbers and pointers to buffers, so that the context can stay in registers. */
#define CLSAN_COLD static __attribute__((noinline))

#if defined(__opencl_c_generic_address_space) || __OPENCL_C_VERSION__ == 200
#define CLSAN_PRIVATE __private
#else
#define CLSAN_PRIVATE
#endif

#if __OPENCL_C_VERSION__ >= 200
#define clsan_local_size get_enqueued_local_size
#define clsan_sub_group_count get_enqueued_num_sub_groups
#else
#define clsan_local_size get_local_size
#define clsan_sub_group_count get_num_sub_groups
#endif

/* Counts along x first. Most launches have one dimension, and a twin for them is built to know it. */
#define CLSAN_LINEAR(id, size) (CLSAN_ONE_DIMENSION ? id(0) : id(0) + size(0) * (id(1) + size(1) * id(2)))
#define CLSAN_VOLUME(size) (CLSAN_ONE_DIMENSION ? size(0) : size(0) * size(1) * size(2))
#define clsan_place_in_launch(axis) (get_global_id(axis) - get_global_offset(axis))

typedef volatile __global uint *clsan_word;
typedef volatile __global ulong *clsan_cell;
typedef volatile __local ulong *clsan_local_cell;
typedef CLSAN_PRIVATE uchar *clsan_marks;

typedef struct {
    ulong base, size;
    clsan_cell cells, lane_cells;
    __global uchar *map;
    uint id, flags, space, cell_log2, lane_cell_log2;
#if CLSAN_FOLLOWS
    clsan_marks marks; /* of a private variable */
#endif
} clsan_object;

enum {
    CLSAN_READS = 1,
    CLSAN_WRITES = 2,
    CLSAN_IS_ATOMIC = 4,
    CLSAN_NEEDS_VALUE = 8,
    CLSAN_HAS_HOLES = 16,
    CLSAN_MAY_FAIL = 32,  /* a swap, which is a load until it has succeeded */
    CLSAN_HAS_SCOPE = 64, /* an atomic in a kernel where some are narrow, */
    CLSAN_IS_NARROW = 128, /* which means that they reach only the work-group */
    CLSAN_IS_FOLLOWED = 256 /* what it reads gets marks */
};

/* All constant at a site, so that only its own checks are left after inlining. */
typedef struct {
    uint checks, index, code, size, alignment, traits;
    uint lane_skip, vector_size; /* of a store to some components of a vector */
    ulong mask;                  /* see struct site in the rewriter */
} clsan_site;

/* A check that no site has is dropped by the parser, which saves the optimiser most of its time. */
#define clsan_checks(site, check) ((CLSAN_USED_CHECKS & (check)) && ((site).checks & (check)))

/* Who a work-item is, and where it reports. */
typedef struct {
    __global struct clsan_results *results;
    ulong who; /* on a CPU, whose drivers inline any function that asks for an id */
    uint entry_mask; /* and from CLSAN_PATH_PLACE on the calls that it is in, which so need no register of their own */
} clsan_reporter;

typedef struct {
    clsan_word scratch;
    __global const struct clsan_plan *plan;
    ulong group_first;
    uint touched;     /* the classes of address that it, or its group, did atomics on */
    uint acquired[2]; /* those of them that a fence on global or local memory followed */
    uint fenced_at[2], acquired_at;
} clsan_ordering;

/* The offsets at which one site has loaded out of bounds. */
typedef struct {
    long lowest, highest;
    uint count;
} clsan_deferred_report;

/* A pointer that was stored outside its object, with a bit for each name of a member or a variable that may keep it. */
typedef struct {
    ulong pointer;
    uint keepers;
} clsan_stray;

/* One side of an asynchronous copy that is in flight. */
typedef struct {
    clsan_object object;
    clsan_site site;
    ulong address, stride, count;
    uint event;
} clsan_copy;

/* An event that has not been waited for, and the site of the first copy that has it. */
typedef struct {
    uint event, site;
} clsan_pending;

typedef struct {
    clsan_reporter reporter;
    __global const struct clsan_plan *plan;
    clsan_cell shadow;
    clsan_word scratch, slot;
    __local ulong *local_slot; /* in its place, under CLSAN_LOCAL_SLOT */
    uint tag, slot_index;
    ulong group;
    uint local_id, local_count; /* its linear local id, and the size of its group */
    struct clsan_visit visit;
    uint fenced_time[2], sub_group_time[2], narrowly_fenced_at[2], image_fenced_time, last_barrier;
    uint overruns;
    uint lonely_rounds; /* barriers since some of its group left */
    bool is_apart;      /* from some of its group, at the last rendezvous */
    bool has_accessed;  /* since its time last grew */
    clsan_ordering ordering;
    clsan_object returned, passed[CLSAN_PASSED + 1];
    clsan_object known[CLSAN_LOOKUPS + 1];
    bool is_exposed[CLSAN_LOOKUPS + 1]; /* whether a pointer from each of those can have lost its provenance */
    clsan_stray strays[CLSAN_LOOKUPS + 1][2]; /* the last two from each, since `*p++` stores the next before it uses this */
    bool has_lost_strays;
    clsan_deferred_report deferred[CLSAN_DEFERRED_REPORTS + 1];
    __local uchar *borrowed[CLSAN_BORROWED + 1]; /* the local variables of kernels that this one calls */
    uint events, copy_places, pending_places; /* how many of each have been used */
    clsan_copy *copies;                       /* apart from the context, which would otherwise have to live in memory too */
    clsan_pending *pending;
#if CLSAN_FOLLOWS
    clsan_marks handed[CLSAN_HANDED + 1]; /* where the marks of a call's result go, and then those of its arguments */
#endif
#if CLSAN_CALLS
    uchar stored[sizeof(ulong16)]; /* the value of the store that is being checked */
#endif
} clsan_context;

#define CLSAN_DECLARE_CONTEXT                                                                                          \
    clsan_copy clsan_copies[CLSAN_COPIES ? CLSAN_MOST_COPIES : 1];                                                     \
    clsan_pending clsan_events[CLSAN_EVENTS ? CLSAN_MOST_EVENTS : 1];                                                  \
    clsan_context clsan_own = {.copies = CLSAN_COPIES ? clsan_copies : 0, .pending = CLSAN_EVENTS ? clsan_events : 0}, \
                  *clsan = &clsan_own

/* Intel's CPU runtime moves a local variable into the work-group's memory use by use, and stops at an instruction that
 * has it as two operands, which the twin's own branches can bring about. The other uses are then of another copy. So
 * there the variable is only reached by an offset, which is 0 although no compiler can tell. */
#if CLSAN_SPLITS_LOCAL_VARIABLES
#define CLSAN_LOCAL_VARIABLE(name) (*(__typeof__(&name))((__local uchar *)&name + (clsan->tag & ~CLSAN_TAG_MASK)))
#else
#define CLSAN_LOCAL_VARIABLE(name) name
#endif

CLSAN_INLINE __global const struct clsan_entry *clsan_entry_of(const clsan_context *clsan, uint id) {
    return (__global const struct clsan_entry *)(clsan->plan + 1) + id;
}

/* Whether the object's cells and map are where its entry says in `local_slot`, and not where the object says. */
#define clsan_is_in_local_slot(object) (CLSAN_LOCAL_SLOT && (object).space == CLSAN_LOCAL)

CLSAN_INLINE clsan_object clsan_variable(ulong base, ulong size, uint id) {
    clsan_object object = {base, size, 0, 0, 0, id, 0, 0, 0, 0};
    return object;
}

CLSAN_INLINE clsan_object clsan_null(void) { return clsan_variable(0, 0, CLSAN_NO_OBJECT); }
CLSAN_INLINE clsan_object clsan_nameless(void) { return clsan_variable(0, ~0UL, CLSAN_NO_OBJECT); }

/* A pointer that came out of memory or an integer, with the value that it had then. Its flags say what kept it. */
CLSAN_INLINE clsan_object clsan_unknown(ulong address, uint keepers) {
    clsan_object object = clsan_variable(address, 0, CLSAN_NO_OBJECT - 1);
    object.flags = keepers;
    return object;
}

/* `size` is 0 for an argument, whose size only the launch knows. */
CLSAN_INLINE clsan_object clsan_shared(const clsan_context *clsan, ulong address, ulong size, uint id, uint space,
                                       uint cell_log2, uint lane_cell_log2, __global uchar *map) {
    __global const struct clsan_entry *entry = clsan_entry_of(clsan, id);
    clsan_object object = {address, size ? size : entry->size, 0,     0,     map,
                           id,      (uint)entry->flags,        space, cell_log2, lane_cell_log2};
    clsan_cell cells = clsan->shadow;
    if (space == CLSAN_LOCAL) {
        cells = (clsan_cell)clsan->slot;
        object.map = (__global uchar *)clsan->slot;
        if (clsan->group >= clsan->plan->slot_groups) object.flags = 0;
    } else if (CLSAN_IRREGULAR) {
        object.base -= entry->start;
        object.cell_log2 = object.flags >> CLSAN_FLAG_BITS;
    }
    object.cells = cells + entry->cells;
    object.lane_cells = cells + entry->lane_cells;
    object.map += entry->map;
    return object;
}

/* The limit does not depend on the address, so a loop has one comparison in it. */
CLSAN_INLINE ulong clsan_limit(clsan_object object, ulong size) { return object.size >= size ? object.size - size + 1 : 0; }

CLSAN_INLINE bool clsan_holds(clsan_object object, ulong address, ulong size) {
    return address - object.base < clsan_limit(object, size);
}
