/* Finds the object of a pointer that went through memory or an integer, by its address. */

#define clsan_is_in_space(object, sought) ((sought) == CLSAN_GENERIC || (object).space == (sought))
/* Any other that overlaps a private variable has ended its life, and claims nothing. */
#define clsan_may_replace_others(object) ((object).space == CLSAN_PRIVATE_SPACE)

/* The object that holds `size` bytes at the address, among those that a pointer of unknown provenance may lead to. */
CLSAN_INLINE bool clsan_seek(clsan_context *clsan, ulong address, ulong size, uint space, clsan_object *found) {
    for (uint i = 0; i < CLSAN_LOOKUPS; i++) {
        *found = clsan->known[i];
        if (clsan_is_in_space(*found, space) && clsan_holds(*found, address, size)) return true;
    }
    for (uint id = clsan->plan->first_indirect, end = id + clsan->plan->indirect_count; id < end; id++) {
        *found = clsan_shared(clsan, 0, 0, id, CLSAN_GLOBAL, 0, 0, 0);
        found->cell_log2 = found->flags >> CLSAN_FLAG_BITS;
        found->id = CLSAN_FIRST_INDIRECT + id - clsan->plan->first_indirect;
        found->base = clsan_entry_of(clsan, id)->start;
        if (clsan_is_in_space(*found, space) && clsan_holds(*found, address, size)) return true;
    }
    return false;
}

/* Whether a pointer of unknown provenance may be a stray from the object at `place`. */
CLSAN_INLINE bool clsan_is_stray(const clsan_context *clsan, uint place, clsan_object pointer) {
    clsan_stray last = clsan->strays[place][0], earlier = clsan->strays[place][1];
    return (last.pointer == pointer.base && (last.keepers & pointer.flags)) ||
           (earlier.pointer == pointer.base && (earlier.keepers & pointer.flags));
}

/* Whether it can have come from that object: a stray only from the one that it left, and any other from those that it
 * points into. */
CLSAN_INLINE bool clsan_may_come_from(const clsan_context *clsan, uint place, clsan_object pointer, bool is_stray) {
    return clsan->is_exposed[place] &&
           (is_stray ? clsan_is_stray(clsan, place, pointer) : clsan_holds(clsan->known[place], pointer.base, 1));
}

/* A stray that is not remembered where it is used would pass for a pointer of the object that it lies in. */
CLSAN_INLINE void clsan_lose_stray(clsan_context *clsan, uint place, clsan_stray stray) {
    bool is_in_another = false;
    for (uint i = 0; i < CLSAN_LOOKUPS; i++)
        is_in_another |= clsan->is_exposed[i] && clsan->known[i].space == clsan->known[place].space &&
                         clsan_holds(clsan->known[i], stray.pointer, 1);
    clsan->has_lost_strays |= stray.keepers != 0;
    if (stray.keepers && is_in_another) clsan_gap(clsan->reporter, CLSAN_GAP_NEIGHBOUR);
}

CLSAN_INLINE void clsan_keep_stray(clsan_context *clsan, uint place, clsan_stray stray) {
    clsan_stray last = clsan->strays[place][0], earlier = clsan->strays[place][1];
    if (last.pointer == stray.pointer) stray.keepers |= last.keepers, last = earlier;
    else if (earlier.pointer == stray.pointer) stray.keepers |= earlier.keepers;
    else clsan_lose_stray(clsan, place, earlier);
    clsan->strays[place][0] = stray;
    clsan->strays[place][1] = last;
}

/* An object's own pointer takes the place of a stray that has the same value and keeper. */
CLSAN_INLINE void clsan_replace_stray(clsan_context *clsan, uint place, clsan_stray own) {
    for (uint i = 0; i < 2; i++) {
        uint replaced = clsan->strays[place][i].pointer == own.pointer ? clsan->strays[place][i].keepers & own.keepers : 0;
        clsan->strays[place][i].keepers ^= replaced;
        clsan->has_lost_strays |= replaced != 0;
    }
}

/* `address` goes into an integer or memory, from where it may reach other work-items if it `is_shared`. `from` is its
 * object or, if that is unknown, the pointer that it was made from. */
CLSAN_INLINE void clsan_note_stored(clsan_context *clsan, uint keepers, bool is_shared, clsan_object from, ulong address) {
    bool is_unknown = from.id == CLSAN_NO_OBJECT - 1, was_stray = false, has_left[CLSAN_LOOKUPS + 1];
    bool is_inside = false, is_outside = false, is_in_private = false;
    clsan_stray stored = {address, keepers};
    if (!from.base) return;
    for (uint i = 0; i < CLSAN_LOOKUPS; i++) was_stray |= is_unknown && clsan_is_stray(clsan, i, from);
    for (uint i = 0; i < CLSAN_LOOKUPS; i++) {
        clsan_object known = clsan->known[i];
        bool is_source = is_unknown ? clsan_may_come_from(clsan, i, from, was_stray) : known.size && known.id == from.id;
        bool holds = is_source && clsan_holds(known, address, 1);
        is_inside |= holds, is_in_private |= holds && clsan_may_replace_others(known);
        is_outside |= has_left[i] = is_source && !holds;
    }
    for (uint i = 0; i < CLSAN_LOOKUPS; i++) {
        if (is_in_private || (is_inside && !is_outside)) clsan_replace_stray(clsan, i, stored);
        if (is_in_private || !has_left[i]) continue;
        if (is_shared) clsan_lose_stray(clsan, i, stored);
        clsan_keep_stray(clsan, i, stored);
    }
}

/* What the exposed objects that a pointer can have come from say of an access through it. */
typedef struct {
    clsan_object holder, other; /* one that holds the access, and one that does not */
    bool is_held, is_missed;
    bool is_stray;
} clsan_claims;

CLSAN_INLINE clsan_claims clsan_claims_on(const clsan_context *clsan, clsan_object pointer, ulong address, uint size,
                                          uint space) {
    clsan_claims claims = {0};
    for (uint i = 0; i < CLSAN_LOOKUPS; i++)
        claims.is_stray |= clsan_is_in_space(clsan->known[i], space) && clsan_is_stray(clsan, i, pointer);
    for (uint i = 0; i < CLSAN_LOOKUPS; i++) {
        clsan_object known = clsan->known[i];
        if (!clsan_is_in_space(known, space) || !clsan_may_come_from(clsan, i, pointer, claims.is_stray)) continue;
        if (clsan_holds(known, address, size)) claims.holder = known, claims.is_held = true;
        else claims.other = known, claims.is_missed = true;
    }
    if (claims.is_held && clsan_may_replace_others(claims.holder)) claims.is_missed = false;
    return claims;
}

CLSAN_INLINE bool clsan_is_exposed(const clsan_context *clsan, clsan_object object, ulong address) {
    bool is_exposed = object.id >= CLSAN_FIRST_INDIRECT;
    for (uint i = 0; i < CLSAN_LOOKUPS; i++)
        is_exposed |= clsan->is_exposed[i] && clsan_holds(clsan->known[i], address, 1);
    return is_exposed;
}

/* An access that leaves the object which its pointer points into is an overrun of that. But one that lands in another
 * object may be through a pointer that was kept outside the other, and cannot be judged unless the twin `knows_strays`.
 * Nor can one that is in no object, through a pointer that is in none and may be foreign. */
CLSAN_INLINE clsan_object clsan_look_up(clsan_context *clsan, clsan_object object, ulong address, uint size, uint space,
                                        bool reads, bool may_be_foreign, bool knows_strays) {
    if (object.id != CLSAN_NO_OBJECT - 1) return object;
    clsan_claims claims = clsan_claims_on(clsan, object, address, size, space);
    if (claims.is_held && claims.is_missed) clsan_gap(clsan->reporter, CLSAN_GAP_NEIGHBOUR);
    if (claims.is_held) return claims.holder;
    if (claims.is_missed && knows_strays && !claims.is_stray && !clsan->has_lost_strays) return claims.other;

    clsan_object found, pointed = claims.other;
    bool has_source = claims.is_missed || clsan_seek(clsan, object.base, 1, space, &pointed);
    if (clsan_seek(clsan, address, size, space, &found)) {
        bool has_left = has_source && !clsan_holds(pointed, address, size);
        if (has_left || !clsan_is_exposed(clsan, found, address)) clsan_gap(clsan->reporter, CLSAN_GAP_NEIGHBOUR);
        /* An overrun is no race with its neighbour, and no read of that one's unwritten bytes. */
        if (has_left) found.flags &= ~(uint)(CLSAN_HAS_CELLS | CLSAN_HAS_LANE_CELLS | (reads ? CLSAN_HAS_MAP : 0));
        return found;
    }
    if (has_source) return pointed;
    if (!may_be_foreign || !object.base) return clsan_null();
    clsan_gap(clsan->reporter, CLSAN_GAP_POINTER);
    return clsan_nameless();
}

CLSAN_INLINE void clsan_know(clsan_context *clsan, uint place, clsan_object object, uint space, bool is_exposed) {
    object.space = space;
    clsan->is_exposed[place] = is_exposed;
    clsan->known[place] = object;
}
