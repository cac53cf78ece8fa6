/* What a work-item does before and after the application's code. */

/* The shadow of local memory lies beside it where there is room, in one more argument. */
#if CLSAN_LOCAL_SLOT
#define CLSAN_SLOT_PARAMETER , __local ulong *clsan_slot
#define CLSAN_SLOT_ARGUMENT clsan_slot
#else
#define CLSAN_SLOT_PARAMETER
#define CLSAN_SLOT_ARGUMENT 0
#endif

CLSAN_INLINE void clsan_clear_local_slot(clsan_context *clsan) {
    uint cells = clsan->group < clsan->plan->slot_groups ? clsan->plan->slot_words / 2 : 0;
#pragma unroll 1
    for (uint i = clsan->local_id; i < cells; i += clsan->local_count) clsan->local_slot[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Otherwise it is in global memory, in slots that work-groups take and give back. There are more slots than groups that
 * can run at once. */
CLSAN_INLINE void clsan_take_slot(clsan_context *clsan) {
    __global const struct clsan_plan *plan = clsan->plan;
    bool has_slot = clsan->group < plan->slot_groups;
    clsan_word taken = clsan->scratch + plan->group_slots + clsan->group;
    if (has_slot && !clsan->local_id) {
        uint slot = (uint)(clsan->group % plan->slot_count);
        while (atomic_cmpxchg(clsan->scratch + plan->slot_users + slot, 0, clsan->local_count))
            slot = (slot + 1) % plan->slot_count;
        *taken = slot;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    clsan->slot_index = has_slot ? *taken : 0;
    clsan->slot = clsan->scratch + plan->slots + (ulong)clsan->slot_index * plan->slot_words;
    for (uint i = clsan->local_id; has_slot && i < plan->slot_words / 2; i += clsan->local_count)
        ((__global ulong *)clsan->slot)[i] = 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
}

CLSAN_INLINE void clsan_number_item(clsan_context *clsan) {
    struct clsan_visit *visit = &clsan->visit;
    uint number = (uint)CLSAN_LINEAR(get_local_id, clsan_local_size);
    visit->group_size = (uint)CLSAN_VOLUME(clsan_local_size);
#if CLSAN_SUB_GROUPS
    visit->sub_group_size = get_max_sub_group_size();
    visit->sub_group_first = get_sub_group_id() * visit->sub_group_size;
    visit->group_size = clsan_sub_group_count() * visit->sub_group_size;
    number = visit->sub_group_first + get_sub_group_local_id();
#endif
    if (CLSAN_COPIES) visit->group_size += CLSAN_MOST_COPIES;
    visit->group_first = clsan->ordering.group_first = clsan->group * visit->group_size;
    visit->item = visit->group_first + number;
    if (visit->item) return;
    for (uint i = 0; i < 3; i++) clsan->reporter.results->local_size[i] = (uint)clsan_local_size(i);
    clsan->reporter.results->item_stride = visit->group_size;
}

#define CLSAN_BUFFER_PARAMETER(type, name) __global type clsan_##name,

CLSAN_INLINE void clsan_start(clsan_context *clsan, __global const struct clsan_plan *plan, __global uchar *results,
                              __global ulong *shadow, __global uint *scratch, uint tag, __local ulong *local_slot) {
    clsan->reporter.results = (__global struct clsan_results *)(results + (tag - 1) * CLSAN_RESULTS_STRIDE);
    clsan->reporter.entry_mask = plan->entry_mask;
    if (CLSAN_ON_CPU) clsan->reporter.who = CLSAN_LINEAR(clsan_place_in_launch, get_global_size);
    clsan->plan = clsan->ordering.plan = plan;
    clsan->shadow = shadow;
    clsan->scratch = clsan->ordering.scratch = scratch;
    clsan->local_slot = local_slot;
    clsan->tag = tag;
    clsan->group = CLSAN_LINEAR(get_group_id, get_num_groups);
    clsan->local_id = (uint)CLSAN_LINEAR(get_local_id, get_local_size);
    clsan->local_count = (uint)CLSAN_VOLUME(get_local_size);
#pragma unroll
    for (uint i = 0; i < CLSAN_DEFERRED_REPORTS; i++) {
        clsan->deferred[i].lowest = LONG_MAX;
        clsan->deferred[i].highest = LONG_MIN;
    }
    if (CLSAN_RACES) clsan_number_item(clsan);
    if (CLSAN_LOCAL_SLOT) clsan_clear_local_slot(clsan);
    if (CLSAN_SLOTS) clsan_take_slot(clsan);
}

#define CLSAN_DEFERRED(index, site, object) clsan_report_deferred(clsan->reporter, clsan->deferred[index], site, object);

CLSAN_INLINE void clsan_end(clsan_context *clsan) {
    CLSAN_EACH_DEFERRED
    clsan_report_pending(clsan);
    if (!CLSAN_SLOTS || clsan->group >= clsan->plan->slot_groups) return;
    /* Its marks must land before the slot's next user clears it. */
    write_mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_dec(clsan->scratch + clsan->plan->slot_users + clsan->slot_index);
}
