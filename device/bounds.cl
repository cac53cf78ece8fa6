/* Holds an access to its object. */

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
    for (uint i = 0; i < CLSAN_DEFERRED_REPORTS; i++) overruns |= clsan->deferred[i].count;
    return overruns >= CLSAN_MOST_OVERRUNS;
}

/* A call in a loop keeps the compiler from issuing its loads together. So a load may only note that it overran, in
 * registers, and the work-item reports that when it ends. */
CLSAN_INLINE bool clsan_inside_for_now(clsan_context *clsan, clsan_object object, ulong address, uint size, uint checks) {
    clsan_deferred_report *deferred = &clsan->deferred[(checks >> CLSAN_CHECK_BITS) - 1];
    bool is_inside = clsan_holds(object, address, size);
    long offset = (long)(address - object.base);
    deferred->lowest = is_inside ? deferred->lowest : min(deferred->lowest, offset);
    deferred->highest = is_inside ? deferred->highest : max(deferred->highest, offset);
    deferred->count += !is_inside;
    return is_inside;
}
