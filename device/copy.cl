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

/* Where the event is among the pending ones; past them if it is not. 0 marks a free place. */
CLSAN_INLINE uint clsan_place_of_event(const clsan_context *clsan, uint event) {
    uint place = 0;
    while (CLSAN_EVENTS && place < clsan->pending_places && clsan->pending[place].event != event) place++;
    return place;
}

/* The event of a copy that was given `event`. */
CLSAN_INLINE event_t clsan_open_event(clsan_context *clsan, event_t event, uint site) {
    if (!event) event = ++clsan->events;
    if (!CLSAN_EVENTS || clsan_place_of_event(clsan, event) < clsan->pending_places) return event;
    uint place = clsan_place_of_event(clsan, 0);
    if (place == CLSAN_MOST_EVENTS) {
        clsan_gap(clsan->reporter, CLSAN_GAP_COPIES);
        return event;
    }
    clsan_pending pending = {(uint)event, site};
    clsan->pending[place] = pending;
    clsan->pending_places = max(clsan->pending_places, place + 1);
    return event;
}

/* A list may have one event twice. Once the places have run out, an event that is not among them may yet be one. */
CLSAN_INLINE void clsan_close_events(clsan_context *clsan, int count, const event_t *events, uint site) {
    for (int i = 0; i < count; i++) {
        bool is_pending = events[i] && clsan_place_of_event(clsan, events[i]) < clsan->pending_places;
        if (!is_pending && !(clsan->reporter.results->gaps & CLSAN_GAP_COPIES))
            clsan_report_variant(clsan->reporter, CLSAN_FAULT_COPY, site, CLSAN_NO_EVENT, 0);
    }
    for (int i = 0; CLSAN_EVENTS && i < count; i++) {
        uint place = clsan_place_of_event(clsan, events[i]);
        if (place < clsan->pending_places) clsan->pending[place].event = 0;
    }
}

CLSAN_INLINE void clsan_report_pending(clsan_context *clsan) {
    for (uint place = 0; CLSAN_EVENTS && place < clsan->pending_places; place++)
        if (clsan->pending[place].event)
            clsan_report_variant(clsan->reporter, CLSAN_FAULT_COPY, clsan->pending[place].site, CLSAN_NEVER_AWAITED, 0);
}

/* What a wait does once all of the group have made their shares. */
CLSAN_INLINE void clsan_end_copies(clsan_context *clsan, int count, const event_t *events, uint site) {
    clsan_close_events(clsan, count, events, site);
#if CLSAN_COPIES
    for (uint place = 0; place < clsan->copy_places; place++) {
        bool is_awaited = false;
        for (int i = 0; i < count; i++) is_awaited |= events[i] && events[i] == clsan->copies[place].event;
        if (!is_awaited) continue;
        clsan_revisit_copy(clsan, place, true);
        clsan->copies[place].event = 0;
    }
#endif
}

CLSAN_INLINE void clsan_wait(clsan_context *clsan, int count, const event_t *events, uint site) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    clsan_end_copies(clsan, count, events, site);
    if (CLSAN_COPIES) barrier(CLK_GLOBAL_MEM_FENCE);
}
