/* Writes faults down for the host, in a table with one entry for each kind and place, so that a noisy place never
 * hides another. */

CLSAN_INLINE void clsan_gap(clsan_reporter reporter, uint gap) {
    clsan_word gaps = &reporter.results->gaps;
    if (!(*gaps & gap)) atomic_or(gaps, gap);
}

CLSAN_INLINE void clsan_raise(clsan_word word, uint value) {
    if (*word < value) atomic_max(word, value);
}

/* See rewriter/analyse/call_paths.h. */
CLSAN_INLINE void clsan_note_call(clsan_context *clsan, uint place, uint call) {
    uint unit = 1U << (CLSAN_PATH_PLACE + place);
    clsan->reporter.entry_mask = (clsan->reporter.entry_mask & (unit - 1)) | call * unit;
}

CLSAN_COLD void clsan_enter_fault(__global struct clsan_results *results, uint entry_mask, ulong who, uint key, uint object,
                             uint detail, ulong offset, ulong extra, uint count) {
    volatile __global struct clsan_fault_entry *entries = (volatile __global struct clsan_fault_entry *)(results + 1);
    uint path = entry_mask >> CLSAN_PATH_PLACE;
    entry_mask &= (1U << CLSAN_PATH_PLACE) - 1;
    for (uint probe = 0, start = key * 0x9e3779b1U >> 16; probe <= entry_mask; probe++) {
        volatile __global struct clsan_fault_entry *entry = entries + ((start + probe) & entry_mask);
        uint found = entry->key;
        if (!found) found = atomic_cmpxchg(&entry->key, 0, key);
        if (found && found != key) continue;
        if (!found) {
            results->any = 1;
            entry->object = object;
            entry->detail = detail;
            entry->path = path;
#if !CLSAN_ON_CPU
            who = CLSAN_LINEAR(clsan_place_in_launch, get_global_size);
#endif
            entry->who = who;
            entry->offset = offset;
            entry->extra = extra;
        }
        if (entry->count < CLSAN_MOST_COUNTED &&
            (ulong)atomic_add(&entry->count, count) + count >= CLSAN_MOST_COUNTED)
            atomic_max(&entry->count, CLSAN_MOST_COUNTED);
        uint place = (uint)clamp((long)offset, -0x80000000L, 0x7fffffffL) ^ 0x80000000U;
        clsan_raise(&entry->above, place);
        clsan_raise(&entry->below, ~place);
        return;
    }
    atomic_or(&results->gaps, CLSAN_GAP_ENTRIES);
}

CLSAN_INLINE void clsan_report(clsan_reporter reporter, enum clsan_fault fault, uint site, uint object, ulong offset,
                               ulong extra) {
    clsan_enter_fault(reporter.results, reporter.entry_mask, reporter.who, CLSAN_FAULT_KEY(fault, site, object), object, 0,
                 offset, extra, 1);
}

CLSAN_INLINE void clsan_report_variant(clsan_reporter reporter, enum clsan_fault fault, uint site, uint variant, ulong extra) {
    clsan_enter_fault(reporter.results, reporter.entry_mask, reporter.who, CLSAN_FAULT_KEY(fault, site, variant),
                      CLSAN_NO_OBJECT, 0, 0, extra, 1);
}

CLSAN_INLINE void clsan_report_deferred(clsan_reporter reporter, clsan_deferred_report deferred, uint site, uint object) {
    uint key = CLSAN_FAULT_KEY(CLSAN_FAULT_BOUNDS, site, object);
    if (!deferred.count) return;
    /* Every way of keeping the path made some loop slower, so the host has to find the call. */
    reporter.entry_mask |= (uint)CLSAN_NO_PATH << CLSAN_PATH_PLACE;
    clsan_enter_fault(reporter.results, reporter.entry_mask, reporter.who, key, object, 0, deferred.lowest, 0, deferred.count);
    clsan_enter_fault(reporter.results, reporter.entry_mask, reporter.who, key, object, 0, deferred.highest, 0, 0);
}
