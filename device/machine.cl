/* Where barriers may diverge, the kernel is a state machine with one real barrier, at which every work-item says where
 * it stands, even if it has left; in which round of the loops around that place; and with what arguments. Each of these
 * questions has a pair of votes, for the highest answer and the lowest. There are three sets of them, so that one can be
 * cleared while the others are in use. */

enum { CLSAN_MOST_LONELY_ROUNDS = 1 << 20 };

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

/* Folds one more number into an answer. */
CLSAN_INLINE uint clsan_mix(uint answer, ulong more) {
    return (uint)((answer * 0x9e3779b97f4a7c15UL + more) * 0xd6e8feb86659fd93UL >> 32);
}

CLSAN_INLINE void clsan_vote(clsan_ballot pair, uint answer) {
    if (pair[0] < answer) atomic_max(pair, answer);
    if (pair[1] < ~answer) atomic_max(pair + 1, ~answer);
}

CLSAN_INLINE void clsan_count_votes(clsan_context *clsan, clsan_ballot votes, uint place) {
    uint highest = votes[0], lowest = ~votes[1];
    uint variant = highest != lowest       ? (lowest < CLSAN_AT_BARRIER ? CLSAN_NOT_JOINED : CLSAN_ELSEWHERE)
                   : votes[2] != ~votes[3] ? CLSAN_OTHER_ROUND
                                           : CLSAN_OTHER_ARGUMENTS;
    clsan->is_apart = highest != lowest;
    if (clsan->is_apart || votes[2] != ~votes[3] || votes[4] != ~votes[5])
        clsan_report_variant(clsan->reporter, CLSAN_FAULT_DIVERGENCE, place & CLSAN_SITE_MASK, variant,
                             place == highest ? lowest : highest);
}

/* `place` is a suspend point, or CLSAN_AT_EXIT. Returns the lowest of the group's. While some are at a copy, a wait or a
 * collective, those at a barrier stay there. */
CLSAN_INLINE uint clsan_rendezvous(clsan_context *clsan, clsan_ballot sets, uint round, uint place, uint trail, uint given) {
    clsan_ballot votes = sets + 2 * CLSAN_QUESTIONS * round;
    clsan_vote(votes, place);
    clsan_vote(votes + 2, trail);
    clsan_vote(votes + 4, given);
    clsan_pool(clsan, false);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE | CLSAN_IMAGE_FENCE);
    uint lowest = ~votes[1];
    if (!clsan->local_id) {
#pragma unroll
        for (uint i = 0; i < 2 * CLSAN_QUESTIONS; i++) sets[2 * CLSAN_QUESTIONS * ((round + 2) % 3) + i] = 0;
    }
    if (place != CLSAN_AT_EXIT && !((place ^ lowest) & CLSAN_AT_BARRIER) && (place & CLSAN_SITE_MASK) != CLSAN_SITE_MASK)
        clsan_count_votes(clsan, votes, place);
    /* Those that stay may be waiting for something that those that left would have done. */
    clsan->lonely_rounds += votes[0] == CLSAN_AT_EXIT;
    return clsan->lonely_rounds < CLSAN_MOST_LONELY_ROUNDS ? lowest : CLSAN_AT_EXIT;
}

/* The frame of the state machine. The place is volatile, so that the compiler keeps one loop around the barrier and one
 * around the switch, which every driver can handle. */
// clang-format off
#define CLSAN_OPEN_MACHINE \
    CLSAN_DECLARE_VOTES; \
    clsan_open_votes(clsan, clsan_votes); \
    volatile uint clsan_place = 0; \
    uint clsan_flags = 0, clsan_round = 0, clsan_trail = 0, clsan_given = 0, clsan_lowest = 0; \
    bool clsan_stays = false; \
    goto clsan_next; \
clsan_begin:

#define CLSAN_RESUME(point) case point: goto clsan_resume_at##point;

#define CLSAN_CLOSE_MACHINE(RESUMPTIONS) \
    clsan_place = CLSAN_AT_EXIT; \
clsan_all_arrive: \
    clsan_lowest = clsan_rendezvous(clsan, clsan_votes, clsan_round, clsan_place, clsan_trail, clsan_given); \
    if (clsan_lowest == CLSAN_AT_EXIT) { \
        clsan_end(clsan); \
        return; \
    } \
    clsan_round = (clsan_round + 1) % 3; \
    clsan_stays = (clsan_place ^ clsan_lowest) & CLSAN_AT_BARRIER; \
    if (clsan_lowest & CLSAN_AT_BARRIER) clsan_leave_barrier(clsan, clsan_flags, clsan_place & CLSAN_SITE_MASK); \
clsan_next: \
    clsan_place = clsan_place; \
clsan_resume: \
    switch (clsan_stays ? CLSAN_AT_EXIT : clsan_place) { \
    case 0: goto clsan_begin; \
    RESUMPTIONS \
    } \
    goto clsan_all_arrive
// clang-format on
