/* Asynchronous copies. The work-items of the group make the copy themselves, element by element, under a number that
 * belongs to the copy, so that any work-item's own access races with it. An event is a number. */

#define event_t size_t

CLSAN_INLINE ulong clsan_copy_item(const clsan_context *clsan, uint place) {
    return clsan->visit.group_first + clsan->visit.group_size - 1 - place;
}

/* Notes one side of a copy, and returns the number that its accesses go under. */
CLSAN_INLINE ulong clsan_start_copy(clsan_context *clsan, clsan_object object, ulong address, ulong stride, ulong count,
                                    clsan_site *site, uint event) {
#if CLSAN_COPIES
    uint place = 0;
    while (place < clsan->copy_places && clsan->copies[place].event) place++;
    if ((site->checks & CLSAN_CHECK_RACES) && place < CLSAN_MOST_COPIES) {
        clsan->copy_places = max(clsan->copy_places, place + 1);
        clsan_copy copy = {object, *site, address, stride * site->size, count, event};
        clsan->copies[place] = copy;
        return clsan_copy_item(clsan, place);
    }
    if (site->checks & CLSAN_CHECK_RACES) clsan_gap(clsan->reporter, CLSAN_GAP_COPIES);
#endif
    site->checks &= ~CLSAN_CHECK_RACES;
    return 0;
}

#if CLSAN_COPIES
/* The copy's accesses count as having come before a barrier. */
static void clsan_retire(clsan_cell cell, ulong layout, uint tag) {
    for (bool is_done = false; !is_done;) {
        ulong word = *cell;
        struct clsan_state state = clsan_unpack(layout, word);
        if (state.tag == tag && state.scope != CLSAN_GRID && state.now) {
            state.past = clsan_join(state.past, state.now);
            state.past_site = state.site;
            state.now = 0;
            state.scope = CLSAN_ITEM;
        }
        is_done = clsan_swap(cell, word, clsan_pack(layout, &state));
    }
}

/* Goes over this work-item's share of a copy, to retire it, or else to make its accesses again. */
CLSAN_INLINE void clsan_revisit_copy(clsan_context *clsan, uint place, bool retires) {
    clsan_copy copy = clsan->copies[place];
    copy.site.vector_size = 0; /* known, so that the check of components is compiled out */
    for (ulong i = clsan->local_id; (copy.object.flags & CLSAN_HAS_CELLS) && i < copy.count; i += clsan->local_count) {
        ulong address = copy.address + i * copy.stride, offset = address - copy.object.base;
        if (!clsan_holds(copy.object, address, copy.site.size)) continue;
        if (!retires) clsan_check_races(clsan, copy.object, offset, copy.site, 0, clsan_copy_item(clsan, place));
        for (uint at = 0; retires && at < copy.site.size; at += 1U << copy.object.cell_log2)
            clsan_retire(copy.object.cells + ((offset + at) >> copy.object.cell_log2),
                         clsan->plan->cell_layout[copy.object.space == CLSAN_LOCAL], clsan->tag);
    }
}
#endif

/* A barrier does not end a copy. */
CLSAN_INLINE void clsan_renew_copies(clsan_context *clsan) {
#if CLSAN_COPIES
    for (uint place = 0; place < clsan->copy_places; place++)
        if (clsan->copies[place].event) clsan_revisit_copy(clsan, place, false);
#endif
}

CLSAN_INLINE void clsan_wait(clsan_context *clsan, int count, const event_t *events) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#if CLSAN_COPIES
    for (uint place = 0; place < clsan->copy_places; place++) {
        bool is_awaited = false;
        for (int i = 0; i < count; i++) is_awaited |= events[i] && events[i] == clsan->copies[place].event;
        if (!is_awaited) continue;
        clsan_revisit_copy(clsan, place, true);
        clsan->copies[place].event = 0;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
}
