/* Holds an access to its object. */

CLSAN_INLINE bool clsan_inside(clsan_context *clsan, clsan_object object, ulong address, uint size, uint site) {
    if (__builtin_expect(clsan_holds(object, address, size), 1)) return true;
    clsan_report(clsan->reporter, CLSAN_FAULT_BOUNDS, site, object.id, address - object.base, 0);
    clsan->overruns++;
    return false;
}

#if CLSAN_BOUNDS_APART
/* The time to allocate registers grows with the square of a function's branches. So in a very large twin a load has none,
 * and a call gives it the address to read. */
CLSAN_COLD __global const void *clsan_address_or_zeros(__global const void *pointer, ulong offset, ulong limit, ulong place,
                                                       __global struct clsan_results *results, ulong who, uint entry_mask) {
    if (offset < limit) return pointer;
    clsan_reporter reporter = {results, who, entry_mask};
    clsan_report(reporter, CLSAN_FAULT_BOUNDS, (uint)place, (uint)(place >> 32), offset, 0);
    return results->zeros;
}

CLSAN_INLINE __global const void *clsan_keep_inside(clsan_context *clsan, clsan_object object, __global const void *pointer,
                                                    ulong address, uint size, uint site) {
    clsan_reporter reporter = clsan->reporter;
    __global const void *kept =
        clsan_address_or_zeros(pointer, address - object.base, clsan_limit(object, size), (ulong)object.id << 32 | site,
                               reporter.results, reporter.who, reporter.entry_mask);
    clsan->overruns += kept != pointer;
    return kept;
}
#else
#define clsan_keep_inside(clsan, object, pointer, address, size, site) 0
#endif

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
