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

/* Two are kept, since `*p++` stores the next before it uses this one. */
CLSAN_INLINE bool clsan_is_stray(const clsan_context *clsan, uint place, ulong pointer) {
    return pointer && (clsan->strays[place][0] == pointer || clsan->strays[place][1] == pointer);
}

/* A stray pointer that is not remembered where it is used would pass for one of the object that it lies in. */
CLSAN_INLINE void clsan_lose_stray(clsan_context *clsan, uint place, ulong pointer) {
    bool is_in_another = false;
    for (uint i = 0; i < CLSAN_LOOKUPS; i++)
        is_in_another |= clsan->is_exposed[i] && clsan->known[i].space == clsan->known[place].space &&
                         clsan_holds(clsan->known[i], pointer, 1);
    if (pointer && is_in_another) clsan_gap(clsan->reporter, CLSAN_GAP_NEIGHBOUR);
}

CLSAN_INLINE void clsan_keep_stray(clsan_context *clsan, uint place, ulong pointer, bool is_shared) {
    if (clsan_is_stray(clsan, place, pointer) && !is_shared) return;
    clsan_lose_stray(clsan, place, is_shared ? pointer : clsan->strays[place][1]);
    clsan->strays[place][1] = clsan->strays[place][0];
    clsan->strays[place][0] = pointer;
}

/* `address` goes into an integer or memory, which `is_shared` if other work-items may read it. `from` is its object or,
 * if that is unknown, the value that it was made from. An object's own pointer takes the place of a stray one that has
 * the same value. */
CLSAN_INLINE void clsan_note_stored(clsan_context *clsan, clsan_object from, ulong address, bool is_shared) {
    bool is_unknown = from.id == CLSAN_NO_OBJECT - 1, was_stray = false, is_inside = false;
    if (!from.base) return;
    for (uint i = 0; i < CLSAN_LOOKUPS; i++) was_stray |= is_unknown && clsan_is_stray(clsan, i, from.base);
    for (uint i = 0; i < CLSAN_LOOKUPS; i++) {
        clsan_object known = clsan->known[i];
        bool is_its_own = was_stray    ? clsan_is_stray(clsan, i, from.base)
                          : is_unknown ? clsan_holds(known, from.base, 1)
                                       : known.size && known.id == from.id;
        if (is_its_own && clsan_holds(known, address, 1)) is_inside = true;
        else if (is_its_own) clsan_keep_stray(clsan, i, address, is_shared);
    }
    for (uint i = 0; i < 2 * CLSAN_LOOKUPS; i++)
        if (is_inside && clsan->strays[i / 2][i % 2] == address) clsan->strays[i / 2][i % 2] = 0;
}

/* Whether a pointer with that value has been stored from another object than the one that an access through it is in,
 * or none can have come from that one. */
CLSAN_INLINE bool clsan_has_strayed(const clsan_context *clsan, ulong pointer, ulong address, clsan_object found) {
    bool has_strayed = false, is_exposed = found.id >= CLSAN_FIRST_INDIRECT;
    for (uint i = 0; i < CLSAN_LOOKUPS; i++) {
        bool is_inside = clsan_holds(clsan->known[i], address, 1);
        has_strayed |= clsan_is_stray(clsan, i, pointer) && !is_inside;
        is_exposed |= clsan->is_exposed[i] && is_inside;
    }
    return has_strayed || !is_exposed;
}

/* An access that is in no object overruns the one that its pointer pointed into. It cannot be judged if there is none
 * and the pointer may be foreign, or if the pointer was in one object and the access is in another: that is an overrun
 * of the first, or a pointer that was kept outside the second. */
CLSAN_INLINE clsan_object clsan_look_up(clsan_context *clsan, clsan_object object, ulong address, uint size, uint space,
                                        bool reads, bool may_be_foreign) {
    if (object.id != CLSAN_NO_OBJECT - 1) return object;
    clsan_object found, pointed;
    bool is_found = clsan_seek(clsan, address, size, space, &found);
    if (is_found && clsan_has_strayed(clsan, object.base, address, found)) clsan_gap(clsan->reporter, CLSAN_GAP_NEIGHBOUR);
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

CLSAN_INLINE void clsan_know(clsan_context *clsan, uint place, clsan_object object, uint space, bool is_exposed) {
    object.space = space;
    clsan->is_exposed[place] = is_exposed;
    clsan->known[place] = object;
}
