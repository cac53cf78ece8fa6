/* Finds the object of a pointer that went through memory or an integer, by its address. */

/* The object that holds `size` bytes at the address, among those that a pointer of unknown provenance may lead to. */
CLSAN_INLINE bool clsan_seek(clsan_context *clsan, ulong address, ulong size, uint space, clsan_object *found) {
    bool is_generic = space == CLSAN_GENERIC;
    for (uint i = 0; i < CLSAN_LOOKUPS; i++) {
        *found = clsan->known[i];
        if ((is_generic || found->space == space) && clsan_holds(*found, address, size)) return true;
    }
    for (uint id = clsan->plan->first_indirect, end = id + clsan->plan->indirect_count; id < end; id++) {
        *found = clsan_shared(clsan, 0, 0, id, CLSAN_GLOBAL, 0, 0, 0);
        found->cell_log2 = found->flags >> CLSAN_FLAG_BITS;
        found->id = CLSAN_FIRST_INDIRECT + id - clsan->plan->first_indirect;
        found->base = clsan_entry_of(clsan, id)->start;
        if ((is_generic || space == CLSAN_GLOBAL) && clsan_holds(*found, address, size)) return true;
    }
    return false;
}

/* An access that is in no object overruns the one that its pointer pointed into. It cannot be judged if there is none
 * and the pointer may be foreign, or if the pointer was in one object and the access is in another: that is an overrun
 * of the first, or a pointer that was kept outside the second. */
CLSAN_INLINE clsan_object clsan_look_up(clsan_context *clsan, clsan_object object, ulong address, uint size, uint space,
                                        bool reads, bool may_be_foreign) {
    if (object.id != CLSAN_NO_OBJECT - 1) return object;
    clsan_object found, pointed;
    bool is_found = clsan_seek(clsan, address, size, space, &found);
    if (is_found && object.base - found.base <= found.size) return found;
    bool was_inside = clsan_seek(clsan, object.base, 1, space, &pointed);
    if (is_found && was_inside && !clsan_holds(pointed, address, size)) {
        clsan_gap(clsan->reporter, CLSAN_GAP_NEIGHBOUR);
        /* An overrun is no race with its neighbour, and no read of that one's unwritten bytes. */
        found.flags &= ~(uint)(CLSAN_HAS_CELLS | CLSAN_HAS_LANE_CELLS | (reads ? CLSAN_HAS_MAP : 0));
    }
    if (is_found || was_inside) return is_found ? found : pointed;
    if (!may_be_foreign || !object.base) return clsan_null();
    clsan_gap(clsan->reporter, CLSAN_GAP_POINTER);
    return clsan_nameless();
}

CLSAN_INLINE void clsan_know(clsan_context *clsan, uint place, clsan_object object, uint space) {
    object.space = space;
    clsan->known[place] = object;
}
