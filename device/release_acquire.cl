/* Release and acquire: data passed on by a fence and an atomic on both sides. A work-item that does an atomic after a fence notes the time
 * of that fence under the class of the atomic's address, for itself and for its group. One that does a fence after an
 * atomic has acquired that class. Two addresses of one class, or two notes in one word, can only hide a race. */

enum { CLSAN_BY_ITEM, CLSAN_BY_GROUP };

/* Spaces are numbered from 0 here: global, then local. */
CLSAN_INLINE uint clsan_space_fence(uint space) { return space ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE; }

/* Holds one more than the time before which the party's accesses are released. */
CLSAN_INLINE clsan_word clsan_release(const clsan_ordering *ordering, uint by, ulong party, uint space, uint bin) {
    ulong index = ((party * 2 + by) * 2 + space) * CLSAN_CLASSES + bin;
    return ordering->scratch + ordering->plan->releases +
           ((index + (index >> 22) * 8191) & ordering->plan->release_mask);
}

/* The other side must be able to see the note before it sees the application's atomic, and no fence reaches that far on
 * every device. Using the result of an atomic makes the device wait for it. */
CLSAN_INLINE void clsan_publish(clsan_word word, uint value) {
    if (*word < value && atomic_max(word, value) == ~0U) atomic_max(word, value);
}

/* A fence that reaches only the work-group orders through the group's class of the address, whatever the atomic does. */
CLSAN_INLINE uint clsan_narrowed(uint bin) { return CLSAN_GRID_CLASSES + bin % (CLSAN_CLASSES - CLSAN_GRID_CLASSES); }

enum { CLSAN_CLASS_TRIES = 4 };

/* Classes go to the addresses that first ask for them, so that two share one only when a launch has many. This is no
 * call, although it is rarely needed: with calls to it, NVIDIA's assembler may let work-items that run ahead of one that
 * waits for a lock overwrite registers which they all share. */
CLSAN_INLINE uint clsan_claim_class(clsan_word owners, uint count, uint key) {
    uint first = (key * 0x9e3779b1U >> 16) % count;
#pragma unroll 1
    for (uint i = 0; i < CLSAN_CLASS_TRIES; i++) {
        uint bin = (first + i) % count, owner = owners[bin];
        if (!owner) owner = atomic_cmpxchg(owners + bin, 0, key);
        if (!owner || owner == key) return bin;
    }
    return first;
}

/* Each group may have its local memory elsewhere, so that goes by object and offset. */
CLSAN_INLINE uint clsan_class(const clsan_context *clsan, clsan_object object, ulong address, bool is_narrow) {
    clsan_word owners = clsan->scratch + clsan->plan->class_owners;
    if (object.space == CLSAN_LOCAL)
        return CLSAN_GRID_CLASSES + clsan_claim_class(owners + CLSAN_GRID_CLASSES, CLSAN_CLASSES - CLSAN_GRID_CLASSES,
                                                      (object.id << 24 ^ (uint)(address - object.base)) | 1);
    uint bin = clsan_claim_class(owners, CLSAN_GRID_CLASSES, (uint)(address ^ address >> 32 << 2) | 1);
    return is_narrow ? clsan_narrowed(bin) : bin;
}

CLSAN_INLINE void clsan_publish_fence(clsan_context *clsan, uint space, uint bin, uint fenced_at) {
    if (!fenced_at) return;
    clsan_publish(clsan_release(&clsan->ordering, CLSAN_BY_ITEM, clsan->visit.item, space, bin), fenced_at);
    clsan_publish(clsan_release(&clsan->ordering, CLSAN_BY_GROUP, clsan->group, space, bin),
                  clsan->visit.barrier_time + 1);
}

CLSAN_INLINE void clsan_before_atomic(clsan_context *clsan, uint bin) {
    clsan_ordering *ordering = &clsan->ordering;
    for (uint space = 0; CLSAN_RELEASE_ACQUIRE && space < 2; space++) {
        clsan_publish_fence(clsan, space, bin, ordering->fenced_at[space]);
        if (CLSAN_NARROW_FENCES) clsan_publish_fence(clsan, space, clsan_narrowed(bin), clsan->narrowly_fenced_at[space]);
    }
    /* What it has acquired passes on to whoever acquires this class. */
    clsan_word carried = ordering->scratch + clsan->plan->carried + bin;
    if (CLSAN_RELEASE_ACQUIRE && (ordering->acquired[0] & ~*carried))
        ordering->touched |= atomic_or(carried, ordering->acquired[0]);
}

CLSAN_INLINE void clsan_after_atomic(clsan_context *clsan, uint bin) {
    if (!CLSAN_RELEASE_ACQUIRE) return;
    clsan->ordering.touched |= 1U << bin | clsan->ordering.scratch[clsan->plan->carried + bin];
    if (CLSAN_NARROW_FENCES) clsan->ordering.touched |= 1U << clsan_narrowed(bin);
}

CLSAN_INLINE void clsan_acquire(clsan_context *clsan, uint flags, bool is_narrow) {
    uint reached = clsan->ordering.touched & (is_narrow ? ~0U << CLSAN_GRID_CLASSES : ~0U);
    for (uint space = 0; CLSAN_RELEASE_ACQUIRE && space < 2; space++)
        if (flags & clsan_space_fence(space)) clsan->ordering.acquired[space] |= reached;
    clsan->ordering.acquired_at = clsan->visit.time;
}

/* Called once the time has moved past all that is released. */
CLSAN_INLINE void clsan_note_fence(clsan_context *clsan, uint flags, bool is_narrow) {
    for (uint space = 0; CLSAN_RELEASE_ACQUIRE && space < 2; space++) {
        if (!(flags & clsan_space_fence(space))) continue;
        clsan->narrowly_fenced_at[space] = clsan->visit.time + 1;
        if (!is_narrow) clsan->ordering.fenced_at[space] = clsan->visit.time + 1;
    }
}

/* At a barrier the group pools what its work-items have touched and acquired. */
CLSAN_INLINE void clsan_pool(clsan_context *clsan, bool has_passed) {
    if (!CLSAN_RELEASE_ACQUIRE) return;
    clsan_ordering *ordering = &clsan->ordering;
    clsan_word pool = ordering->scratch + clsan->plan->group_masks + 3 * clsan->group;
    for (uint i = 0; i < 3; i++) {
        uint mask = i == 2 ? ordering->touched : ordering->acquired[i];
        if (has_passed) mask |= pool[i];
        else if (mask & ~pool[i]) mask |= atomic_or(pool + i, mask);
        if (i == 2) ordering->touched = mask;
        else ordering->acquired[i] = mask;
    }
}

/* Whether a release and an acquire order the access after those in the cell, as far as the cell still knows who made them. */
CLSAN_INLINE bool clsan_happens_before(const clsan_ordering *ordering, const struct clsan_state *state,
                                    const struct clsan_visit *visit, uint space) {
    bool in_group = clsan_in_group(state, visit);
    if (state->item == visit->item || (in_group && state->scope == CLSAN_GRID)) {
        if (visit->kind != CLSAN_WRITE && (state->now == CLSAN_WRITE || state->past == CLSAN_WRITE)) return true;
        return ordering->acquired[space] && ordering->acquired_at > state->time;
    }
    ulong item = state->item + (space ? ordering->group_first : 0);
    bool is_past = !clsan_clash(visit->kind, state->now);
    for (uint bin = 0; bin < (in_group ? CLSAN_CLASSES : CLSAN_GRID_CLASSES); bin++) {
        if (!(ordering->acquired[space] >> bin & 1)) continue;
        uint by_group = *clsan_release(ordering, CLSAN_BY_GROUP, item / visit->group_size, space, bin);
        uint by_item = *clsan_release(ordering, CLSAN_BY_ITEM, item, space, bin);
        if (is_past ? by_group != 0 : max(by_group, by_item) > state->time + 1) return true;
    }
    return false;
}
