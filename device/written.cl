/* Tests and marks the map of written bytes. It has a byte for each byte, so that work-items need no atomics to mark it. */

/* The marks of one access, in either address space. */
typedef struct {
    __global uchar *in_global;
    __local uchar *in_local;
    bool is_local;
} clsan_map_at;

#define CLSAN_MARKS_AT(T, at, index)                                                                                   \
    (CLSAN_LOCAL_SLOT && (at).is_local ? ((__local T *)(at).in_local)[index] : ((__global T *)(at).in_global)[index])
#define CLSAN_SET_MARKS_AT(T, at, index, marks)                                                                        \
    (CLSAN_LOCAL_SLOT && (at).is_local ? (((__local T *)(at).in_local)[index] = (marks))                               \
                                       : (((__global T *)(at).in_global)[index] = (marks)))

typedef uint __attribute__((may_alias)) clsan_four_marks;
enum { CLSAN_FOUR_WRITTEN = 0x01010101 };

/* Another work-item may just have marked it, and this one's cache not know. */
CLSAN_COLD bool clsan_is_written_after_all(__global uchar *in_global, __local uchar *in_local, bool is_local, uint size,
                                           ulong mask) {
    clsan_map_at at = {in_global, in_local, is_local};
    clsan_site site = {.size = size, .mask = mask};
    for (uint i = 0; i < size; i++)
        if (!CLSAN_MARKS_AT(volatile uchar, at, i) && clsan_is_data(site, i)) return false;
    return true;
}

CLSAN_INLINE void clsan_test_written(clsan_context *clsan, clsan_object object, ulong offset, clsan_site site,
                                     clsan_map_at at, bool is_by_fours) {
    bool is_written = true;
    for (uint i = 0; is_by_fours && i < site.size / 4; i++)
        is_written &= CLSAN_MARKS_AT(clsan_four_marks, at, i) == CLSAN_FOUR_WRITTEN;
    for (uint i = 0; !is_by_fours && i < site.size; i++)
        is_written &= CLSAN_MARKS_AT(uchar, at, i) || !clsan_is_data(site, i);
#if CLSAN_FOLLOWS
    for (uint i = 0; !(site.traits & CLSAN_IS_FOLLOWED) && object.space == CLSAN_LOCAL && i < site.size; i++) {
        if (at.in_global[i] <= 1 || !clsan_is_data(site, i)) continue;
        clsan_use(clsan, site.index, at.in_global[i] & ~1);
        break;
    }
#endif
    if (__builtin_expect(!is_written, 0) &&
        !clsan_is_written_after_all(at.in_global, at.in_local, at.is_local, site.size, site.mask))
        clsan_report(clsan->reporter, CLSAN_FAULT_UNWRITTEN, site.index, object.id, offset, 0);
}

CLSAN_INLINE void clsan_check_written(clsan_context *clsan, clsan_object object, ulong offset, clsan_site site) {
    clsan_map_at at = {0, 0, clsan_is_in_local_slot(object)};
    if (at.is_local)
        at.in_local = (__local uchar *)clsan->local_slot + (uint)clsan_entry_of(clsan, object.id)->map + (uint)offset;
    else at.in_global = object.map + offset;
    /* The marks are aligned as the access is. */
    bool is_by_fours = !CLSAN_IRREGULAR && object.cell_log2 >= 2 && !(site.traits & CLSAN_HAS_HOLES) &&
                       !clsan_checks(site, CLSAN_CHECK_ALIGNMENT);
    if (site.traits & CLSAN_NEEDS_VALUE) clsan_test_written(clsan, object, offset, site, at, is_by_fours);
    if (!(site.traits & CLSAN_WRITES)) return;
    for (uint i = 0; is_by_fours && i < site.size / 4; i++) CLSAN_SET_MARKS_AT(clsan_four_marks, at, i, CLSAN_FOUR_WRITTEN);
    for (uint i = 0; !is_by_fours && i < site.size; i++)
        if (!(site.traits & CLSAN_HAS_HOLES) || clsan_is_data(site, i)) CLSAN_SET_MARKS_AT(uchar, at, i, 1);
}
