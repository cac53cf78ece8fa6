/* Finds the object of a pointer that went through memory or an integer, by its address. */

#define clsan_is_in_space(object, sought) ((sought) == CLSAN_GENERIC || (object).space == (sought))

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
    clsan->has_lost_strays |= pointer != 0;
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
        if (is_inside && clsan->strays[i / 2][i % 2] == address)
            clsan->strays[i / 2][i % 2] = 0, clsan->has_lost_strays = true;
}

/* What the exposed objects that a pointer can have come from say of an access through it. */
typedef struct {
    clsan_object holder, other; /* one that holds the access, and one that does not */
    bool is_held, is_missed;
    bool is_stray;
} clsan_claims;

/* A stray pointer is claimed by the object that it left, and any other by those that it points into. Private variables
 * that overlap do not live at one time. */
CLSAN_INLINE clsan_claims clsan_claims_on(const clsan_context *clsan, ulong pointer, ulong address, uint size, uint space) {
    clsan_claims claims = {0};
    for (uint i = 0; i < CLSAN_LOOKUPS; i++)
        claims.is_stray |= clsan_is_in_space(clsan->known[i], space) && clsan_is_stray(clsan, i, pointer);
    for (uint i = 0; i < CLSAN_LOOKUPS; i++) {
        clsan_object known = clsan->known[i];
        bool is_source = claims.is_stray ? clsan_is_stray(clsan, i, pointer) : clsan_holds(known, pointer, 1);
        if (!is_source || !clsan->is_exposed[i] || !clsan_is_in_space(known, space)) continue;
        if (clsan_holds(known, address, size)) claims.holder = known, claims.is_held = true;
        else claims.other = known, claims.is_missed = true;
    }
    if (claims.is_held && claims.holder.space == CLSAN_PRIVATE_SPACE) claims.is_missed = false;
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
    clsan_claims claims = clsan_claims_on(clsan, object.base, address, size, space);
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
