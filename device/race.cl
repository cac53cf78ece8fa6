/* Keeps the race cells of an access up to date, by compare-and-swap, and reports what cell.h finds. */

#if CLSAN_WIDE_ATOMICS
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

CLSAN_INLINE bool clsan_swap(clsan_cell cell, ulong expected, ulong wanted) {
    return expected == wanted || atom_cmpxchg(cell, expected, wanted) == expected;
}
#else
/* The tag that no launch has locks the cell. Nothing waits while it holds the lock, so work-items that run in step
 * cannot block each other. A load may have been torn, so even a word that stays the same is confirmed. */
CLSAN_INLINE bool clsan_swap(clsan_cell cell, ulong expected, ulong wanted) {
    clsan_word halves = (clsan_word)cell;
    uint low = (uint)expected;
    bool is_same = false;
    if ((low & CLSAN_TAG_MASK) != CLSAN_TAG_MASK && atomic_cmpxchg(halves, low, low | CLSAN_TAG_MASK) == low) {
        is_same = atomic_cmpxchg(halves + 1, (uint)(expected >> 32), (uint)(wanted >> 32)) == (uint)(expected >> 32);
        atomic_xchg(halves, is_same ? (uint)wanted : low);
    }
    return is_same;
}
#endif

/* A cell in either address space. */
typedef struct {
    clsan_cell in_global;
    clsan_local_cell in_local;
    bool is_local;
} clsan_cell_at;

CLSAN_INLINE clsan_cell_at clsan_cell_of(const clsan_context *clsan, clsan_object object, ulong offset, bool of_lanes) {
    ulong index = offset >> (of_lanes ? object.lane_cell_log2 : object.cell_log2);
    clsan_cell_at cell = {0, 0, clsan_is_in_local_slot(object)};
    __global const struct clsan_entry *entry = clsan_entry_of(clsan, object.id);
    if (cell.is_local) cell.in_local = clsan->local_slot + (uint)(of_lanes ? entry->lane_cells : entry->cells) + (uint)index;
    else cell.in_global = (of_lanes ? object.lane_cells : object.cells) + index;
    return cell;
}

CLSAN_INLINE ulong clsan_word_at(clsan_cell_at cell) {
    return CLSAN_LOCAL_SLOT && cell.is_local ? *cell.in_local : *cell.in_global;
}

CLSAN_INLINE bool clsan_swap_at(clsan_cell_at cell, ulong expected, ulong wanted) {
#if CLSAN_LOCAL_SLOT
    if (cell.is_local) return expected == wanted || atom_cmpxchg(cell.in_local, expected, wanted) == expected;
#endif
    return clsan_swap(cell.in_global, expected, wanted);
}

/* `space` is 1 for local memory, whose cells may have one layout in all launches. */
CLSAN_INLINE ulong clsan_layout_in(const clsan_context *clsan, uint space) {
    return space && CLSAN_LOCAL_LAYOUT ? CLSAN_LOCAL_LAYOUT : clsan->plan->cell_layout[space];
}

CLSAN_INLINE struct clsan_cell_masks clsan_masks_in(const clsan_context *clsan, uint space) {
    if (space && CLSAN_LOCAL_LAYOUT) return clsan_masks_of(CLSAN_LOCAL_LAYOUT);
    return clsan->plan->cell_masks[space];
}

/* What a race's entry needs besides the cell. */
typedef struct {
    clsan_reporter reporter;
    ulong layout, offset;
    uint tag, site, object, space, last_barrier;
    bool is_lane, is_scope;
} clsan_scene;

CLSAN_INLINE void clsan_report_race(const clsan_scene *scene, const struct clsan_visit *visit, enum clsan_fault fault,
                                    ulong word) {
    /* In the cells of whole vectors the value is the set of components, so stores of one value share nothing. */
    if (scene->is_lane && fault == CLSAN_FAULT_SAME_VALUE) return;
    if (scene->is_lane && fault == CLSAN_FAULT_RACE) fault = CLSAN_FAULT_LANES;
    struct clsan_state state = clsan_unpack(scene->layout, word);
    if (visit->kind == CLSAN_WRITE) clsan_count_watchers(&state);
    uint standing = !clsan_in_group(&state, visit) ? CLSAN_OTHER_GROUP
                    : state.item != visit->item    ? CLSAN_OTHER_ITEM
                                                   : 0;
    if (scene->is_scope && standing != CLSAN_OTHER_GROUP && state.scope != CLSAN_GRID) return;
    bool names_peer = standing != CLSAN_OTHER_GROUP && (!standing || state.scope == CLSAN_GRID);
    uint variant = names_peer ? 4 : clsan_clash(visit->kind, state.now) ? state.site % 4 : 5;
    uint detail = standing | (scene->space ? CLSAN_LOCAL_CELL : 0) | (scene->is_scope ? CLSAN_SCOPE_CELL : 0) |
                  scene->last_barrier << CLSAN_DETAIL_BITS;
    clsan_enter_fault(scene->reporter.results, scene->reporter.entry_mask, scene->reporter.who,
                 CLSAN_FAULT_KEY(fault, scene->site, scene->object << 3 | variant), scene->object, detail, scene->offset, word, 1);
}

CLSAN_INLINE void clsan_revisit(clsan_cell_at cell, struct clsan_visit visit, clsan_scene scene,
                                clsan_ordering ordering) {
    enum clsan_fault fault;
    ulong word;
    for (bool is_done = false; !is_done;) {
        word = clsan_word_at(cell);
        ulong wanted = clsan_first_word(scene.layout, scene.tag, &visit);
        fault = CLSAN_FAULT_NONE;
        if ((word & CLSAN_TAG_MASK) == scene.tag) {
            struct clsan_state state = clsan_unpack(scene.layout, word);
            fault = clsan_step(&state, &visit);
            struct clsan_state before = clsan_unpack(scene.layout, word);
            if (visit.kind == CLSAN_WRITE) clsan_count_watchers(&before);
            bool is_ordered =
                CLSAN_RELEASE_ACQUIRE && fault && clsan_happens_before(&ordering, &before, &visit, scene.space);
            if (is_ordered) fault = CLSAN_FAULT_NONE;
            if (!is_ordered || visit.kind != CLSAN_WRITE) wanted = clsan_pack(scene.layout, &state);
        }
        is_done = clsan_swap_at(cell, word, wanted);
    }
    if (fault) clsan_report_race(&scene, &visit, fault, word);
}

/* A struct that is passed to a call lives in memory. A GPU would write it on the fast path too, and a CPU driver keeps
 * one for each site and work-item on a stack that cannot grow. So the slow path takes its arguments one by one. */
// clang-format off
#define CLSAN_SLOW_ARGUMENTS(ONE) \
    ONE(ulong, visit, item) ONE(ulong, visit, group_first) ONE(uint, visit, group_size) ONE(uint, visit, kind) \
    ONE(uint, visit, sub_group_first) ONE(uint, visit, sub_group_size) ONE(uint, visit, time) \
    ONE(uint, visit, barrier_time) ONE(uint, visit, fenced_time) ONE(uint, visit, sub_group_time) \
    ONE(uint, visit, site) ONE(uint, visit, mixed) ONE(uint, visit, value) ONE(ulong, scene, layout) \
    ONE(ulong, scene, offset) ONE(uint, scene, tag) ONE(uint, scene, site) ONE(uint, scene, object) \
    ONE(uint, scene, space) ONE(uint, scene, last_barrier) ONE(bool, scene, is_lane) ONE(bool, scene, is_scope) \
    ONE(__global struct clsan_results *, reporter, results) ONE(ulong, reporter, who) ONE(uint, reporter, entry_mask) \
    ONE(ulong, ordering, group_first) ONE(uint, ordering, acquired_at) ONE(clsan_word, ordering, scratch) \
    ONE(__global const struct clsan_plan *, ordering, plan) ONE(clsan_cell, cell, in_global) \
    ONE(clsan_local_cell, cell, in_local) ONE(bool, cell, is_local)
// clang-format on
#define CLSAN_PARAMETER(type, owner, field) , type owner##_##field
#define CLSAN_RESTORE(type, owner, field) owner.field = owner##_##field;
#define CLSAN_ARGUMENT(type, owner, field) , owner.field

CLSAN_COLD void clsan_revisit_slowly(uint acquired CLSAN_SLOW_ARGUMENTS(CLSAN_PARAMETER)) {
    clsan_cell_at cell;
    struct clsan_visit visit;
    clsan_scene scene;
    clsan_reporter reporter;
    clsan_ordering ordering = {.acquired = {acquired, acquired}};
    CLSAN_SLOW_ARGUMENTS(CLSAN_RESTORE)
    scene.reporter = reporter;
    /* Saying again what is constant lets the compiler drop the cases that cannot arise, and so use fewer registers. */
    if (!CLSAN_TIME) visit.time = visit.barrier_time = visit.fenced_time = 0;
    if (!CLSAN_SUB_GROUPS) visit.sub_group_first = visit.sub_group_size = visit.sub_group_time = 0;
    clsan_revisit(cell, visit, scene, ordering);
}

CLSAN_INLINE bool clsan_visit_quickly(clsan_context *clsan, clsan_cell_at cell, const struct clsan_visit *visit,
                                      const clsan_scene *scene) {
    ulong first = clsan_first_word(scene->layout, scene->tag, visit), word, wanted;
    /* Work-items that run in step often read one element, and all but one of them then have to try again. */
    bool may_retry = !CLSAN_ON_CPU && visit->kind != CLSAN_WRITE, is_done;
    do {
        word = clsan_word_at(cell);
        wanted = clsan_quick_step(scene->layout, clsan_masks_in(clsan, scene->space), word, first, visit, scene->space,
                                  scene->space && !CLSAN_KEPT_LOCALLY);
        is_done = wanted && clsan_swap_at(cell, word, wanted);
    } while (may_retry && wanted && !is_done);
    return is_done;
}

CLSAN_INLINE void clsan_visit_cell(clsan_context *clsan, clsan_cell_at cell, struct clsan_visit visit, clsan_scene scene) {
    if (CLSAN_WIDE_ATOMICS && __builtin_expect(clsan_visit_quickly(clsan, cell, &visit, &scene), 1)) return;
    clsan_reporter reporter = scene.reporter;
    clsan_ordering ordering = clsan->ordering;
    clsan_revisit_slowly(scene.space ? ordering.acquired[1] : ordering.acquired[0] CLSAN_SLOW_ARGUMENTS(CLSAN_ARGUMENT));
}

CLSAN_INLINE bool clsan_is_data(clsan_site site, uint byte) { return site.mask >> byte / ((site.size + 63) / 64) & 1; }

/* The top bits of a product by an odd number. Values that differ only a little never share them. */
CLSAN_INLINE uint clsan_fingerprint(ulong value, uint bits) {
    return (uint)(value * 0x9e3779b97f4a7c15UL >> 32 >> (32 - bits));
}

CLSAN_INLINE ulong clsan_fold(clsan_site site, const uchar *value, uint first, uint count) {
    ulong low = 0, high = 0;
#pragma unroll
    for (uint i = 0; i < 16; i++) {
        ulong byte = i < count && clsan_is_data(site, first + i) ? value[first + i] : 0;
        if (i < 8) low |= byte << 8 * i;
        else high |= byte << 8 * (i - 8);
    }
    high *= 0xd6e8feb86659fd93UL;
    low ^= (high ^ high >> 29) + (low >> 32) * 0x85ebca6bU;
    return low;
}

CLSAN_INLINE uint clsan_kind(clsan_site site) {
    if (site.traits & CLSAN_IS_ATOMIC) return (site.traits & (CLSAN_WRITES | CLSAN_MAY_FAIL)) == CLSAN_WRITES ? CLSAN_ATOMIC : CLSAN_ATOMIC_LOAD;
    return site.traits & CLSAN_WRITES ? CLSAN_WRITE : CLSAN_READ;
}

/* `value` points to the bytes of a plain store, and is null for any other access. `item` is the work-item's own number,
 * or that of a copy. */
CLSAN_INLINE void clsan_check_races(clsan_context *clsan, clsan_object object, ulong offset, clsan_site site,
                                    const uchar *value, ulong item) {
    uint space = object.space == CLSAN_LOCAL;
    clsan_scene scene = {clsan->reporter,
                         clsan_layout_in(clsan, space),
                         offset,
                         clsan->tag,
                         site.index,
                         object.id,
                         space,
                         clsan->last_barrier,
                         false,
                         false};
    struct clsan_visit visit = clsan->visit;
    if (CLSAN_TIME && (visit.time == ~0U || (ulong)visit.time >> clsan_width(scene.layout, CLSAN_TIME_BITS))) {
        clsan_gap(clsan->reporter, CLSAN_GAP_TIME);
        return;
    }
    clsan->has_accessed = true;
    if (item != visit.item) visit.sub_group_size = 0;
    /* Cells of local memory number only the group's own work-items. */
    visit.item = space ? item - visit.group_first : item;
    if (space) visit.group_first = 0;
    visit.fenced_time = space ? clsan->fenced_time[1] : clsan->fenced_time[0];
    if (object.space == CLSAN_NO_SPACE) visit.fenced_time = clsan->image_fenced_time;
    visit.sub_group_time = space ? clsan->sub_group_time[1] : clsan->sub_group_time[0];
    visit.kind = clsan_kind(site);
    visit.site = site.code;
    visit.mixed = !value;
    uint value_bits = clsan_width(scene.layout, CLSAN_VALUE_BITS), granule = 1U << object.cell_log2;
    for (uint at = 0; at < site.size; at += granule) {
        if ((site.traits & CLSAN_HAS_HOLES) && !clsan_is_data(site, at)) continue;
        visit.value = value ? clsan_fingerprint(clsan_fold(site, value, at, min(granule, site.size)), value_bits) : 0;
        clsan_visit_cell(clsan, clsan_cell_of(clsan, object, offset + at, false), visit, scene);
    }
    /* Between groups, a narrow atomic is as good as a plain access. Other cells say so, and only what crosses groups counts. */
    if ((site.traits & CLSAN_HAS_SCOPE) && !space && (object.flags & CLSAN_HAS_LANE_CELLS)) {
        scene.is_scope = true;
        if (site.traits & CLSAN_IS_NARROW) visit.kind = visit.kind == CLSAN_ATOMIC ? CLSAN_WRITE : CLSAN_READ;
        clsan_visit_cell(clsan, clsan_cell_of(clsan, object, offset, true), visit, scene);
    }
    if (!site.vector_size || !(object.flags & CLSAN_HAS_LANE_CELLS)) return;
    scene.is_lane = true;
    visit.mixed = 0;
    ulong skip = offset % site.vector_size;
    visit.value = clsan_fingerprint((skip << 8 | site.size) ^ ~site.mask << 16, value_bits);
    clsan_visit_cell(clsan, clsan_cell_of(clsan, object, offset - skip, true), visit, scene);
}
