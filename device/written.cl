/* Tests and marks the map of written bytes. */

CLSAN_INLINE void clsan_judge_unwritten(clsan_context *clsan, clsan_object object, ulong offset, clsan_site site,
                                        clsan_map_at at) {
    uint marks = clsan_marks_in_map(at.in_global, at.in_local, at.is_local, site.size, site.mask, 1);
#if CLSAN_FOLLOWS
    if (!(site.traits & CLSAN_IS_FOLLOWED)) clsan_use(clsan, site.index, marks & ~1);
#endif
    if (marks & 1) clsan_report(clsan->reporter, CLSAN_FAULT_UNWRITTEN, site.index, object.id, offset, 0);
}

CLSAN_INLINE void clsan_check_written(clsan_context *clsan, clsan_object object, ulong offset, clsan_site site) {
    clsan_map_at at = clsan_map_of(clsan, object, offset);
    bool is_by_fours = clsan_goes_by_fours(object, site);
    if ((site.traits & CLSAN_NEEDS_VALUE) && __builtin_expect(!clsan_is_plainly_written(at, site, is_by_fours), 0))
        clsan_judge_unwritten(clsan, object, offset, site, at);
    if (!(site.traits & CLSAN_WRITES)) return;
    for (uint i = 0; is_by_fours && i < site.size / 4; i++) CLSAN_SET_MARKS_AT(clsan_four_marks, at, i, CLSAN_FOUR_WRITTEN);
    for (uint i = 0; !is_by_fours && i < site.size; i++)
        if (!(site.traits & CLSAN_HAS_HOLES) || clsan_is_data(site, i)) CLSAN_SET_MARKS_AT(uchar, at, i, 1);
}
