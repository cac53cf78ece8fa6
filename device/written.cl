/* Tests and marks the map of written bytes. */

/* The map has a byte for each byte, so that work-items need no atomics to mark it. */
CLSAN_INLINE void clsan_check_written(clsan_context *clsan, clsan_object object, ulong offset, clsan_site site) {
    __global uchar *marks = object.map + offset;
    if (site.traits & CLSAN_NEEDS_VALUE) {
        bool is_written = true;
        for (uint i = 0; i < site.size; i++) is_written &= marks[i] || !clsan_is_data(site, i);
#if CLSAN_FOLLOWS
        for (uint i = 0; !(site.traits & CLSAN_IS_FOLLOWED) && object.space == CLSAN_LOCAL && i < site.size; i++) {
            if (marks[i] <= 1 || !clsan_is_data(site, i)) continue;
            clsan_use(clsan, site.index, marks[i] & ~1);
            break;
        }
#endif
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
