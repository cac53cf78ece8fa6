/* The checks of one load, store or atomic. Each entry says whether the access may go ahead. */

enum { CLSAN_DROP, CLSAN_GO, CLSAN_GO_UNALIGNED };

CLSAN_INLINE bool clsan_inside(clsan_context *clsan, clsan_object object, ulong address, uint size, uint site) {
    if (__builtin_expect(clsan_holds(object, address, size), 1)) return true;
    clsan_report(clsan->reporter, CLSAN_FAULT_BOUNDS, site, object.id, address - object.base, 0);
    clsan->overruns++;
    return false;
}

enum { CLSAN_MOST_OVERRUNS = 1 << 16 };

/* Whether the work-item has overrun so often that its loops are taken to be endless. */
CLSAN_INLINE bool clsan_gives_up(const clsan_context *clsan) {
    uint overruns = clsan->overruns;
#pragma unroll
    for (uint i = 0; i < CLSAN_STRAYS; i++) overruns |= clsan->strays[i].count;
    return overruns >= CLSAN_MOST_OVERRUNS;
}

/* A call in a loop keeps the compiler from issuing its loads together. So a load may only note that it strayed, in
 * registers, and the work-item reports that when it ends. */
CLSAN_INLINE bool clsan_inside_for_now(clsan_context *clsan, clsan_object object, ulong address, clsan_site site) {
    clsan_strays *strays = &clsan->strays[(site.checks >> CLSAN_CHECK_BITS) - 1];
    bool is_inside = clsan_holds(object, address, site.size);
    long offset = (long)(address - object.base);
    strays->lowest = is_inside ? strays->lowest : min(strays->lowest, offset);
    strays->highest = is_inside ? strays->highest : max(strays->highest, offset);
    strays->count += !is_inside;
    return is_inside;
}

/* The map has a byte for each byte, so that work-items need no atomics to mark it. */
CLSAN_INLINE void clsan_check_written(clsan_context *clsan, clsan_object object, ulong offset, clsan_site site) {
    __global uchar *marks = object.map + offset;
    if (site.traits & CLSAN_NEEDS_VALUE) {
        bool is_written = true;
        for (uint i = 0; i < site.size; i++) is_written &= marks[i] || !clsan_is_data(site, i);
        /* Another work-item may just have marked it, and this one's cache not know. */
        for (uint i = 0; !is_written && i < site.size; i++) {
            if (((volatile __global uchar *)marks)[i] || !clsan_is_data(site, i)) continue;
            clsan_report(clsan->reporter, CLSAN_FAULT_UNWRITTEN, site.index, object.id, offset, 0);
            break;
        }
    }
    for (uint i = 0; (site.traits & CLSAN_WRITES) && i < site.size; i++)
        if (!(site.traits & CLSAN_HAS_HOLES) || clsan_is_data(site, i)) marks[i] = 1;
}

CLSAN_INLINE void clsan_check_history(clsan_context *clsan, clsan_object object, ulong offset, clsan_site site,
                                      const uchar *value, ulong item) {
    if ((site.checks & CLSAN_CHECK_WRITTEN) && (object.flags & CLSAN_HAS_MAP))
        clsan_check_written(clsan, object, offset, site);
    if ((site.checks & CLSAN_CHECK_RACES) && (object.flags & CLSAN_HAS_CELLS))
        clsan_check_races(clsan, object, offset, site, value, item);
}

#if CLSAN_CALLS
/* A large twin has one copy of these checks. No struct or address of a site's own is passed, for race.cl's reason. */
// clang-format off
#define CLSAN_HISTORY_ARGUMENTS(ONE) \
    ONE(clsan_cell, object, cells) ONE(clsan_cell, object, lane_cells) ONE(__global uchar *, object, map) \
    ONE(uint, object, id) ONE(uint, object, flags) ONE(uint, object, space) ONE(uint, object, shift) \
    ONE(uint, object, lane_shift) ONE(uint, site, checks) ONE(uint, site, index) ONE(uint, site, code) \
    ONE(uint, site, size) ONE(uint, site, traits) ONE(uint, site, vector_size) ONE(ulong, site, mask)
// clang-format on

CLSAN_COLD void clsan_check_history_apart(clsan_context *clsan, ulong offset, const uchar *value,
                                          ulong item CLSAN_HISTORY_ARGUMENTS(CLSAN_PARAMETER)) {
    clsan_object object = clsan_null();
    clsan_site site = {0};
    CLSAN_HISTORY_ARGUMENTS(CLSAN_RESTORE)
    clsan_check_history(clsan, object, offset, site, value, item);
}

CLSAN_INLINE void clsan_call_for_history(clsan_context *clsan, clsan_object object, ulong offset, clsan_site site,
                                         const uchar *value, ulong item) {
    if (value && site.size <= sizeof clsan->stored) {
        for (uint i = 0; i < site.size; i++) clsan->stored[i] = value[i];
        value = clsan->stored;
    }
    if (site.checks & (CLSAN_CHECK_WRITTEN | CLSAN_CHECK_RACES))
        clsan_check_history_apart(clsan, offset, value, item CLSAN_HISTORY_ARGUMENTS(CLSAN_ARGUMENT));
}
#else
#define clsan_call_for_history clsan_check_history
#endif

CLSAN_INLINE void clsan_note_span(__global struct clsan_span *span, uint begin, uint end) {
    clsan_raise(&span->below, ~begin);
    clsan_raise(&span->end, end);
}

CLSAN_INLINE void clsan_note_touch(clsan_context *clsan, uint id, uint offset, clsan_site site) {
    uint begin = 0, end = site.size;
    while ((site.traits & CLSAN_HAS_HOLES) && begin + 1 < end && !clsan_is_data(site, begin)) begin++;
    while ((site.traits & CLSAN_HAS_HOLES) && begin + 1 < end && !clsan_is_data(site, end - 1)) end--;
    __global struct clsan_span *spans = clsan->reporter.results->touched[id];
    if (site.traits & CLSAN_READS) clsan_note_span(spans, offset + begin, offset + end);
    if (site.traits & CLSAN_WRITES) clsan_note_span(spans + 1, offset + begin, offset + end);
}

CLSAN_INLINE int clsan_access_as(clsan_context *clsan, clsan_object object, ulong address, clsan_site site,
                                 const uchar *value, ulong item) {
    if (site.checks >> CLSAN_CHECK_BITS) return clsan_inside_for_now(clsan, object, address, site);
    if ((site.checks & CLSAN_CHECK_BOUNDS) && !clsan_inside(clsan, object, address, site.size, site.index))
        return CLSAN_DROP;
    ulong offset = address - object.base;
    bool is_aligned =
        !(site.checks & CLSAN_CHECK_ALIGNMENT) || !site.alignment || (address - site.lane_skip) % site.alignment == 0;
    if (!is_aligned) clsan_report(clsan->reporter, CLSAN_FAULT_ALIGNMENT, site.index, object.id, offset, 0);
    uint forbidden =
        (site.traits & CLSAN_READS ? CLSAN_NO_READS : 0) | (site.traits & CLSAN_WRITES ? CLSAN_NO_WRITES : 0);
    if ((site.checks & CLSAN_CHECK_FLAGS) && (object.flags & forbidden))
        clsan_report(clsan->reporter, CLSAN_FAULT_FLAGS, site.index, object.id, offset, 0);
    if ((site.checks & CLSAN_CHECK_FLAGS) && (object.flags & CLSAN_IS_NOTED))
        clsan_note_touch(clsan, object.id, (uint)offset, site);
    if (!is_aligned) object.flags &= ~(uint)CLSAN_HAS_CELLS;
    clsan_call_for_history(clsan, object, offset, site, value, item);
    return is_aligned ? CLSAN_GO : CLSAN_GO_UNALIGNED;
}

CLSAN_INLINE int clsan_access(clsan_context *clsan, clsan_object object, ulong address, clsan_site site,
                              const uchar *value) {
    return clsan_access_as(clsan, object, address, site, value, clsan->visit.item);
}

/* The object that holds `size` bytes at the address, among those that a pointer of unknown origin may lead to. */
CLSAN_INLINE bool clsan_seek(clsan_context *clsan, ulong address, ulong size, uint space, clsan_object *found) {
    bool is_generic = space == CLSAN_GENERIC;
    for (uint i = 0; i < CLSAN_LOOKUPS; i++) {
        *found = clsan->known[i];
        if ((is_generic || found->space == space) && clsan_holds(*found, address, size)) return true;
    }
    for (uint id = clsan->plan->first_indirect, end = id + clsan->plan->indirect_count; id < end; id++) {
        *found = clsan_shared(clsan, 0, 0, id, CLSAN_GLOBAL, 0, 0, 0);
        found->shift = found->flags >> CLSAN_FLAG_BITS;
        found->id = CLSAN_FIRST_INDIRECT + id - clsan->plan->first_indirect;
        found->base = clsan_entry_of(clsan, id)->start;
        if ((is_generic || space == CLSAN_GLOBAL) && clsan_holds(*found, address, size)) return true;
    }
    return false;
}

/* An access that is in no object overruns the one that its pointer pointed into. It cannot be judged if there is none
 * and the pointer may be foreign, or if the pointer was in one object and the access is in another: that is an overrun
 * of the first, or a pointer that was kept outside the second. */
CLSAN_INLINE clsan_object clsan_look_up(clsan_context *clsan, clsan_object object, ulong address, uint size, uint space,
                                        bool may_be_foreign) {
    if (object.id != CLSAN_NO_OBJECT - 1) return object;
    clsan_object found, pointed;
    bool is_found = clsan_seek(clsan, address, size, space, &found);
    if (is_found && object.base - found.base <= found.size) return found;
    bool was_inside = clsan_seek(clsan, object.base, 1, space, &pointed);
    if (is_found && was_inside && !clsan_holds(pointed, address, size)) clsan_gap(clsan->reporter, CLSAN_GAP_POINTER);
    if (is_found || was_inside) return is_found ? found : pointed;
    if (!may_be_foreign || !object.base) return clsan_null();
    clsan_gap(clsan->reporter, CLSAN_GAP_POINTER);
    return clsan_nameless();
}

CLSAN_INLINE void clsan_know(clsan_context *clsan, uint place, clsan_object object, uint space) {
    object.space = space;
    clsan->known[place] = object;
}
