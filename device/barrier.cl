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

#if __OPENCL_C_VERSION__ >= 200 && defined(CLK_IMAGE_MEM_FENCE)
#define CLSAN_IMAGE_FENCE CLK_IMAGE_MEM_FENCE
#else
#define CLSAN_IMAGE_FENCE 0
#endif

/* The twin's barriers fence its own shadow too. */
#define CLSAN_BARRIER_FLAGS                                                                                            \
    ((CLSAN_RACES || CLSAN_SLOTS ? CLK_GLOBAL_MEM_FENCE : 0) | (CLSAN_LOCAL_SLOT ? CLK_LOCAL_MEM_FENCE : 0))

/* Among the flags that clsan_leave_barrier gets: the barrier names a scope that ends at the work-group. */
enum { CLSAN_NARROW_BARRIER = 1 << 30 };

CLSAN_INLINE void clsan_leave_barrier(clsan_context *clsan, uint flags, uint site) {
    if (!CLSAN_TIME) return;
    clsan_tick(clsan, CLSAN_RELEASE_ACQUIRE || CLSAN_SUB_GROUPS ? clsan->plan->fence_bits + clsan->plan->sub_group_bits : 0, 32);
    clsan->visit.barrier_time = clsan->visit.time;
    clsan->last_barrier = site;
    for (uint space = 0; space < 2; space++)
        if (flags & clsan_space_fence(space)) clsan->fenced_time[space] = clsan->visit.time;
    /* Before OpenCL C 2.0, the global fence is all that there is for images. */
    if (flags & (CLK_GLOBAL_MEM_FENCE | CLSAN_IMAGE_FENCE)) clsan->image_fenced_time = clsan->visit.time;
    clsan_pool(clsan, true);
    clsan_note_fence(clsan, flags, flags & CLSAN_NARROW_BARRIER);
    clsan_acquire(clsan, flags, flags & CLSAN_NARROW_BARRIER);
    clsan_renew_copies(clsan);
}

/* Something that no optimiser copies, merges or removes, and that does nothing. */
#if CLSAN_SPLITS_AT_BARRIERS
#define CLSAN_PIN __asm__ volatile("")
#else
#define CLSAN_PIN (void)0
#endif
