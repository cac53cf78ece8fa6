/* Writes faults down for the host, in a table with one record for each kind and place, so that a noisy place never
 * hides another. */

CLSAN_INLINE void clsan_gap(clsan_reporter reporter, uint gap) {
    clsan_word gaps = &reporter.results->gaps;
    if (!(*gaps & gap)) atomic_or(gaps, gap);
}

CLSAN_INLINE void clsan_raise(clsan_word word, uint value) {
    if (*word < value) atomic_max(word, value);
}

CLSAN_COLD void clsan_record(__global struct clsan_results *results, uint record_mask, ulong who, uint key, uint object,
                             uint detail, ulong offset, ulong extra, uint count) {
    volatile __global struct clsan_record *records = (volatile __global struct clsan_record *)(results + 1);
    for (uint probe = 0, start = key * 0x9e3779b1U >> 16; probe <= record_mask; probe++) {
        volatile __global struct clsan_record *record = records + ((start + probe) & record_mask);
        uint found = record->key;
        if (!found) found = atomic_cmpxchg(&record->key, 0, key);
        if (found && found != key) continue;
        if (!found) {
            results->any = 1;
            record->object = object;
            record->detail = detail;
#if !CLSAN_ON_CPU
            who = CLSAN_LINEAR(clsan_place_in_launch, get_global_size);
#endif
            record->who = who;
            record->offset = offset;
            record->extra = extra;
        }
        if (record->count < CLSAN_MOST_COUNTED &&
            (ulong)atomic_add(&record->count, count) + count >= CLSAN_MOST_COUNTED)
            atomic_max(&record->count, CLSAN_MOST_COUNTED);
        uint place = (uint)clamp((long)offset, -0x80000000L, 0x7fffffffL) ^ 0x80000000U;
        clsan_raise(&record->above, place);
        clsan_raise(&record->below, ~place);
        return;
    }
    atomic_or(&results->gaps, CLSAN_GAP_RECORDS);
}

CLSAN_INLINE void clsan_report(clsan_reporter reporter, enum clsan_fault fault, uint site, uint object, ulong offset,
                               ulong extra) {
    clsan_record(reporter.results, reporter.record_mask, reporter.who, CLSAN_RECORD_KEY(fault, site, 0), object, 0,
                 offset, extra, 1);
}

CLSAN_INLINE void clsan_report_strays(clsan_reporter reporter, clsan_strays strays, uint site, uint object) {
    uint key = CLSAN_RECORD_KEY(CLSAN_FAULT_BOUNDS, site, 0);
    if (!strays.count) return;
    clsan_record(reporter.results, reporter.record_mask, reporter.who, key, object, 0, strays.lowest, 0, strays.count);
    clsan_record(reporter.results, reporter.record_mask, reporter.who, key, object, 0, strays.highest, 0, 0);
}

CLSAN_INLINE bool clsan_meets_precondition(clsan_context *clsan, uint site, ulong value, ulong least, ulong most,
                                           bool excludes) {
    bool holds = (value - least <= most - least) != excludes;
    if (!holds) clsan_report(clsan->reporter, CLSAN_FAULT_VALUE, site, CLSAN_NO_OBJECT, value, 0);
    return holds;
}
