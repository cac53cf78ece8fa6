/* Reaches the map of written bytes, in either address space. It has a byte for each byte, so that work-items need no
 * atomics to mark it. */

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

CLSAN_INLINE clsan_map_at clsan_map_of(const clsan_context *clsan, clsan_object object, ulong offset) {
    clsan_map_at at = {0, 0, clsan_is_in_local_slot(object)};
    if (at.is_local)
        at.in_local = (__local uchar *)clsan->local_slot + (uint)clsan_entry_of(clsan, object.id)->map + (uint)offset;
    else at.in_global = object.map + offset;
    return at;
}

/* The marks are aligned as the access is. */
CLSAN_INLINE bool clsan_goes_by_fours(clsan_object object, clsan_site site) {
    return !CLSAN_IRREGULAR && object.cell_log2 >= 2 && !(site.traits & CLSAN_HAS_HOLES) &&
           !clsan_checks(site, CLSAN_CHECK_ALIGNMENT);
}

/* Whether each of the site's bytes is written, with a value that is set, as far as this work-item's cache knows. */
CLSAN_INLINE bool clsan_is_plainly_written(clsan_map_at at, clsan_site site, bool is_by_fours) {
    bool is_written = true;
    for (uint i = 0; is_by_fours && i < site.size / 4; i++)
        is_written &= CLSAN_MARKS_AT(clsan_four_marks, at, i) == CLSAN_FOUR_WRITTEN;
    for (uint i = 0; !is_by_fours && i < site.size; i++)
        is_written &= CLSAN_MARKS_AT(uchar, at, i) == 1 || !clsan_is_data(site, i);
    return is_written;
}

/* The marks of those of `size` bytes that `mask` picks, as a site's does, and `unwritten` for a byte that has none. */
CLSAN_COLD uint clsan_marks_in_map(__global uchar *in_global, __local uchar *in_local, bool is_local, uint size, ulong mask,
                                   uint unwritten) {
    clsan_map_at at = {in_global, in_local, is_local};
    clsan_site site = {.size = size, .mask = mask};
    uint marks = 0;
#pragma unroll 1
    for (uint i = 0; i < size; i++) {
        uint found = CLSAN_MARKS_AT(volatile uchar, at, i);
        if (clsan_is_data(site, i)) marks |= found ? found & ~1 : unwritten;
    }
    return marks;
}
