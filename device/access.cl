/* The checks of one load, store or atomic. Each entry says whether the access may go ahead. */

enum { CLSAN_DROP, CLSAN_GO, CLSAN_GO_UNALIGNED };

CLSAN_INLINE void clsan_check_history(clsan_context *clsan, clsan_object object, ulong offset, clsan_site site,
                                      const uchar *value, ulong item) {
    if (clsan_checks(site, CLSAN_CHECK_WRITTEN) && (object.flags & CLSAN_HAS_MAP))
        clsan_check_written(clsan, object, offset, site);
    if (clsan_checks(site, CLSAN_CHECK_RACES) && (object.flags & CLSAN_HAS_CELLS))
        clsan_check_races(clsan, object, offset, site, value, item);
}

#if CLSAN_CALLS
/* A large twin has one copy of these checks. No struct or address of a site's own is passed, for race.cl's reason. */
// clang-format off
#define CLSAN_HISTORY_ARGUMENTS(ONE) \
    ONE(clsan_cell, object, cells) ONE(clsan_cell, object, lane_cells) ONE(__global uchar *, object, map) \
    ONE(uint, object, id) ONE(uint, object, flags) ONE(uint, object, space) ONE(uint, object, cell_log2) \
    ONE(uint, object, lane_cell_log2) ONE(uint, site, checks) ONE(uint, site, index) ONE(uint, site, code) \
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
    if ((site.checks & CLSAN_CHECK_BOUNDS) && !clsan_inside(clsan, object, address, site.size, site.index))
        return CLSAN_DROP;
    ulong offset = address - object.base;
    bool is_aligned =
        !clsan_checks(site, CLSAN_CHECK_ALIGNMENT) || !site.alignment || (address - site.lane_skip) % site.alignment == 0;
    if (!is_aligned) clsan_report(clsan->reporter, CLSAN_FAULT_ALIGNMENT, site.index, object.id, offset, 0);
    uint forbidden =
        (site.traits & CLSAN_READS ? CLSAN_NO_READS : 0) | (site.traits & CLSAN_WRITES ? CLSAN_NO_WRITES : 0);
    if (clsan_checks(site, CLSAN_CHECK_FLAGS) && (object.flags & forbidden))
        clsan_report(clsan->reporter, CLSAN_FAULT_FLAGS, site.index, object.id, offset, 0);
    if (clsan_checks(site, CLSAN_CHECK_FLAGS) && (object.flags & CLSAN_IS_NOTED))
        clsan_note_touch(clsan, object.id, (uint)offset, site);
    if (!is_aligned) object.flags &= ~(uint)CLSAN_HAS_CELLS;
    clsan_call_for_history(clsan, object, offset, site, value, item);
    return is_aligned ? CLSAN_GO : CLSAN_GO_UNALIGNED;
}

CLSAN_INLINE int clsan_access(clsan_context *clsan, clsan_object object, ulong address, clsan_site site,
                              const uchar *value) {
    return clsan_access_as(clsan, object, address, site, value, clsan->visit.item);
}

/* A swap has succeeded, and so was a store. */
CLSAN_INLINE void clsan_note_swap(clsan_context *clsan, clsan_object object, ulong address, clsan_site site) {
    site.checks &= CLSAN_CHECK_RACES;
    site.traits &= ~(uint)CLSAN_MAY_FAIL;
    clsan_call_for_history(clsan, object, address - object.base, site, 0, clsan->visit.item);
}
