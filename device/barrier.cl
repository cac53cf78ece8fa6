/* A work-item's time, which its barriers and fences move on: from the top, a count of the group's barriers, of the
 * sub-group's since, and of its own fences since. A count that runs out ends the race check, and says so. */

CLSAN_INLINE void clsan_tick(clsan_context *clsan, uint low_bits, uint bits) {
    ulong count = ((ulong)clsan->visit.time >> low_bits) + 1, time = count << low_bits;
    bool runs_out = time >> 32 || (bits < 32 && !(count & ((1U << bits) - 1)));
    clsan->visit.time = runs_out ? ~0U : (uint)time;
    clsan->has_accessed = false;
}

CLSAN_INLINE void clsan_release_fence(clsan_context *clsan, uint flags, bool is_narrow) {
    if (CLSAN_RELEASE_ACQUIRE && clsan->has_accessed) clsan_tick(clsan, 0, clsan->plan->fence_bits);
    clsan_note_fence(clsan, flags, is_narrow);
}

CLSAN_INLINE void clsan_pass_sub_group_barrier(clsan_context *clsan, uint flags) {
    if (!CLSAN_TIME) return;
    clsan_tick(clsan, clsan->plan->fence_bits, clsan->plan->sub_group_bits);
    for (uint space = 0; space < 2; space++)
        if (flags & clsan_space_fence(space)) clsan->sub_group_time[space] = clsan->visit.time;
}

/* The twin's own shadow is in global memory, so its barriers fence that too. */
#define CLSAN_BARRIER_FLAGS (CLSAN_RACES || CLSAN_SLOTS ? CLK_GLOBAL_MEM_FENCE : 0)

CLSAN_INLINE void clsan_leave_barrier(clsan_context *clsan, uint flags, uint site) {
    if (!CLSAN_TIME) return;
    clsan_tick(clsan, clsan->plan->fence_bits + clsan->plan->sub_group_bits, 32);
    clsan->visit.barrier_time = clsan->visit.time;
    clsan->last_barrier = site;
    for (uint space = 0; space < 2; space++)
        if (flags & clsan_space_fence(space)) clsan->fenced_time[space] = clsan->visit.time;
    clsan_pool(clsan, true);
    clsan_note_fence(clsan, flags, false);
    clsan_acquire(clsan, flags, false);
    clsan_renew_copies(clsan);
}

/* Something that no optimiser copies, merges or removes, and that does nothing. */
#if CLSAN_SPLITS_AT_BARRIERS
#define CLSAN_PIN __asm__ volatile("")
#else
#define CLSAN_PIN (void)0
#endif

/* Where barriers may diverge, the kernel is a state machine with one real barrier, at which every work-item says where
 * it stands, even if it has left. There are three pairs of votes, so that one can be cleared while the others are in
 * use. */
enum { CLSAN_VOTES = 6, CLSAN_MOST_LONELY_ROUNDS = 1 << 20 };

#if __OPENCL_C_VERSION__ >= 200 && defined(CLK_IMAGE_MEM_FENCE)
#define CLSAN_IMAGE_FENCE CLK_IMAGE_MEM_FENCE
#else
#define CLSAN_IMAGE_FENCE 0
#endif

#if CLSAN_VOTES_IN_SLOT
#define CLSAN_DECLARE_VOTES clsan_word clsan_votes = clsan->slot
typedef clsan_word clsan_ballot;
#else
#define CLSAN_DECLARE_VOTES __local uint clsan_votes[CLSAN_VOTES]
typedef volatile __local uint *clsan_ballot;
#endif

CLSAN_INLINE void clsan_open_votes(clsan_context *clsan, clsan_ballot votes) {
    for (uint i = 0; !clsan->local_id && i < CLSAN_VOTES; i++) votes[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

/* `place` is a barrier's site with a number for the call above it, or CLSAN_AT_EXIT. Returns whether any work-item has
 * yet to leave. */
CLSAN_INLINE bool clsan_rendezvous(clsan_context *clsan, clsan_ballot votes, uint round, uint place) {
    clsan_ballot pair = votes + 2 * round;
    if (pair[0] < place) atomic_max(pair, place);
    if (pair[1] < ~place) atomic_max(pair + 1, ~place);
    clsan_pool(clsan, false);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE | CLSAN_IMAGE_FENCE);
    uint highest = pair[0], lowest = ~pair[1];
    if (!clsan->local_id) votes[2 * ((round + 2) % 3)] = votes[2 * ((round + 2) % 3) + 1] = 0;
    if (highest != lowest && place != CLSAN_AT_EXIT)
        clsan_report(clsan->reporter, CLSAN_FAULT_DIVERGENCE, place & CLSAN_SITE_MASK, CLSAN_NO_OBJECT, 0,
                     place == highest ? lowest : highest);
    /* Those that stay may be waiting for something that those that left would have done. */
    clsan->lonely_rounds += highest == CLSAN_AT_EXIT;
    return lowest != CLSAN_AT_EXIT && clsan->lonely_rounds < CLSAN_MOST_LONELY_ROUNDS;
}

/* The frame of the state machine. The place is volatile, so that the compiler keeps one loop around the barrier and one
 * around the switch, which every driver can handle. */
// clang-format off
#define CLSAN_OPEN_MACHINE \
    CLSAN_DECLARE_VOTES; \
    clsan_open_votes(clsan, clsan_votes); \
    volatile uint clsan_place = 0; \
    uint clsan_flags = 0, clsan_round = 0; \
    goto clsan_next; \
clsan_begin:

#define CLSAN_RESUME(point) case point: goto clsan_resume_at##point;

#define CLSAN_CLOSE_MACHINE(RESUMPTIONS) \
    clsan_place = CLSAN_AT_EXIT; \
clsan_all_arrive: \
    if (!clsan_rendezvous(clsan, clsan_votes, clsan_round, clsan_place)) { \
        clsan_end(clsan); \
        return; \
    } \
    clsan_round = (clsan_round + 1) % 3; \
    clsan_leave_barrier(clsan, clsan_flags, clsan_place & CLSAN_SITE_MASK); \
clsan_next: \
    clsan_place = clsan_place; \
clsan_resume: \
    switch (clsan_place) { \
    case 0: goto clsan_begin; \
    RESUMPTIONS \
    } \
    goto clsan_all_arrive
// clang-format on
