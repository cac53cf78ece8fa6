#include "layer/twin/plan.h"

#include <sys/param.h>

enum {
    CELL_SIZE = 8,
    VOTE_CELLS = CLSAN_VOTES / 2,
    SLOTS_PER_UNIT = 32, /* the most groups that a compute unit of any device runs at once */
    MOST_SLOT_BYTES = 512 << 20,
    RELEASE_WORDS = 4 * CLSAN_CLASSES, /* for each work-item: see release_acquire.cl */
    MOST_RELEASE_WORDS = 1 << 22,
    ENTRIES_PER_SITE = 8,
    LEAST_ENTRIES = 64
};

static uint64_t power_of_two(uint64_t least, uint64_t most) {
    uint64_t power = 1;
    while (power < least && power < most) power *= 2;
    return power;
}

static uint64_t origin_of(const struct surveyed *object) { return object->memory ? object->memory->origin : 0; }

_Static_assert(sizeof(uint) == sizeof(cl_uint) && sizeof(ulong) == sizeof(cl_ulong),
               "the host lays out the plan as the device does");
_Static_assert(sizeof(struct clsan_plan) % _Alignof(struct clsan_entry) == 0, "the entries follow with no padding");

static word own_cell_log2(const struct twin_kernel *kernel, size_t index, bool of_lanes) {
    if (index >= shared_count(&kernel->facts)) return kernel->facts.traits.lookup_cell_log2;
    return of_lanes ? kernel->facts.objects[index].lane_cell_log2 : kernel->facts.objects[index].cell_log2;
}

/* The bytes that a family's cells cover, and how many each does. */
struct extent {
    uint64_t begin, end;
    word cell_log2;
};

static struct extent extent_of(const struct twin_kernel *kernel, const struct survey *survey, const uint8_t *needs,
                               size_t family, unsigned need) {
    struct extent extent = {UINT64_MAX, 0, 63};
    /* An allocation that leads its family is alone in it. */
    size_t end = family < shared_count(&kernel->facts) ? survey->count : family + 1;
    for (size_t i = family; i < end; i++) {
        const struct surveyed *object = &survey->objects[i];
        if (object->family != family || !(needs[i] & need) || (needs[i] & NEEDS_PIXELS)) continue;
        extent.begin = MIN(extent.begin, origin_of(object));
        extent.end = MAX(extent.end, origin_of(object) + object->size);
        extent.cell_log2 = MIN(extent.cell_log2, own_cell_log2(kernel, i, need == NEEDS_LANE_CELLS));
        if (need == NEEDS_CELLS)
            extent.cell_log2 = MIN(extent.cell_log2, __builtin_ctzll(object->start | origin_of(object) | 1 << 16));
    }
    return extent;
}

static uint64_t cell_count(struct extent extent) {
    return extent.end ? ((extent.end - extent.begin - 1) >> extent.cell_log2) + 1 : 0;
}

uint64_t plan_slot_size(const struct twin_kernel *kernel, const struct survey *survey, const uint8_t *needs) {
    uint64_t cells = VOTE_CELLS;
    for (size_t i = 0; i < shared_count(&kernel->facts); i++) {
        if (survey->objects[i].space != AS_LOCAL) continue;
        cells += cell_count(extent_of(kernel, survey, needs, i, NEEDS_CELLS)) +
                 cell_count(extent_of(kernel, survey, needs, i, NEEDS_LANE_CELLS)) +
                 (needs[i] & NEEDS_MAP ? howmany(survey->objects[i].size, CELL_SIZE) : 0);
    }
    return cells * CELL_SIZE;
}

bool plan_is_irregular(const struct twin_kernel *kernel, const struct survey *survey, const uint8_t *needs) {
    for (size_t i = 0; i < shared_count(&kernel->facts); i++) {
        if (survey->objects[i].start) return true;
        if ((needs[i] & NEEDS_CELLS) && !(needs[i] & NEEDS_PIXELS) &&
            extent_of(kernel, survey, needs, survey->objects[i].family, NEEDS_CELLS).cell_log2 !=
                own_cell_log2(kernel, i, false))
            return true;
    }
    return false;
}

struct placing {
    const struct twin_kernel *kernel;
    const struct survey *survey;
    const uint8_t *needs;
    struct clsan_entry *entries;
    uint64_t cells[2]; /* used so far, of the shadow and of a slot */
};

static void place_cells(struct placing *placing, size_t family, unsigned need) {
    const struct survey *survey = placing->survey;
    struct extent extent = extent_of(placing->kernel, survey, placing->needs, family, need);
    if (!extent.end) return;
    uint64_t *used = &placing->cells[survey->objects[family].space == AS_LOCAL];
    size_t end = family < shared_count(&placing->kernel->facts) ? survey->count : family + 1;
    for (size_t i = family; i < end; i++) {
        if (survey->objects[i].family != family || !(placing->needs[i] & need) || (placing->needs[i] & NEEDS_PIXELS))
            continue;
        struct clsan_entry *entry = &placing->entries[i];
        uint64_t first = *used + ((origin_of(&survey->objects[i]) - extent.begin) >> extent.cell_log2);
        if (need == NEEDS_CELLS) {
            entry->cells = first;
            entry->flags |= CLSAN_HAS_CELLS | (ulong)extent.cell_log2 << CLSAN_FLAG_BITS;
        } else if (own_cell_log2(placing->kernel, i, true) == extent.cell_log2 &&
                   survey->objects[i].start % (1U << extent.cell_log2) == 0) {
            entry->lane_cells = first;
            entry->flags |= CLSAN_HAS_LANE_CELLS;
        }
    }
    *used += cell_count(extent);
}

/* An image has a cell for each pixel, which it shares with any argument that is the same image. */
static void place_image(struct placing *placing, size_t index) {
    const struct memory *image = placing->survey->objects[index].memory;
    struct clsan_entry *entry = &placing->entries[index];
    *entry = (struct clsan_entry){
        .size = image->extent[0], .start = image->extent[1], .cells = image->extent[2], .flags = entry->flags};
    if (!(placing->needs[index] & NEEDS_PIXELS)) return;
    size_t first = 0;
    while (placing->survey->objects[first].memory != image || !(placing->needs[first] & NEEDS_PIXELS)) first++;
    entry->flags |= CLSAN_HAS_CELLS;
    entry->lane_cells = first < index ? placing->entries[first].lane_cells : placing->cells[0];
    if (first == index) placing->cells[0] += image->extent[0] * image->extent[1] * image->extent[2];
}

static void place_object(struct placing *placing, size_t index) {
    const struct surveyed *object = &placing->survey->objects[index];
    struct clsan_entry *entry = &placing->entries[index];
    bool is_listed = index < shared_count(&placing->kernel->facts);
    entry->size = object->size;
    entry->start = is_listed ? object->start : (uintptr_t)object->memory->address;
    entry->flags |= object->flags;
    if (is_listed && placing->kernel->facts.objects[index].kind == OBJECT_IMAGE && object->memory)
        place_image(placing, index);
    if (object->family == index) {
        place_cells(placing, index, NEEDS_CELLS);
        place_cells(placing, index, NEEDS_LANE_CELLS);
    }
    if (!(placing->needs[index] & NEEDS_MAP)) return;
    entry->flags |= CLSAN_HAS_MAP;
    entry->map = object->space == AS_LOCAL ? placing->cells[1] * CELL_SIZE : origin_of(object);
    if (object->space == AS_LOCAL) placing->cells[1] += howmany(object->size, CELL_SIZE);
}

static uint take(uint64_t *words, uint64_t count) {
    uint64_t first = *words;
    *words = roundup(first + count, 32);
    return (uint)first;
}

static void lay_out_scratch(const struct launch *launch, const struct twin_kernel *kernel, bool has_release_acquire,
                            uint64_t slot_groups, struct plan *plan) {
    struct clsan_plan *header = plan->header;
    const struct target *target = &kernel->rewritten->target;
    uint64_t words = 0, groups = launch_groups(launch);
    uint64_t slots =
        MIN((uint64_t)target->compute_units * SLOTS_PER_UNIT, MOST_SLOT_BYTES / (4 * (uint64_t)header->slot_words) + 1);
    header->slot_count = (uint)MIN(slots, slot_groups);
    header->slot_users = take(&words, header->slot_count);
    if (has_release_acquire) {
        uint64_t items = groups * (launch->local_size[0] ? launch_group_size(launch, target) : 1);
        header->release_mask = (uint)power_of_two(items * RELEASE_WORDS, MOST_RELEASE_WORDS) - 1;
        header->releases = take(&words, header->release_mask + 1);
        header->carried = take(&words, CLSAN_CLASSES);
        header->class_owners = take(&words, CLSAN_CLASSES);
        header->group_masks = take(&words, kernel->facts.traits.barrier_bound ? 3 * groups : 0);
    }
    plan->cleared_size = 4 * words;
    header->group_slots = take(&words, slot_groups);
    header->slots = take(&words, (uint64_t)header->slot_count * header->slot_words);
    plan->scratch_size = words <= UINT32_MAX ? 4 * words : SIZE_MAX;
}

bool plan_make(const struct launch *launch, const struct twin_kernel *kernel, const struct survey *survey,
               const uint8_t *needs, const struct switches *switches, bool one_group, struct plan *plan) {
    *plan = (struct plan){.size = sizeof(struct clsan_plan) + survey->count * sizeof(struct clsan_entry)};
    struct clsan_plan *header = plan->header = calloc(1, plan->size);
    if (!header) return false;
    struct placing placing = {kernel, survey, needs, plan_entries(plan), {0, VOTE_CELLS}};
    for (size_t i = 0; i < survey->count; i++) place_object(&placing, i);
    plan->shadow_size = placing.cells[0] * CELL_SIZE;
    header->slot_words = (uint)(placing.cells[1] * CELL_SIZE / 4);
    header->first_indirect = (uint)shared_count(&kernel->facts);
    header->indirect_count = (uint)(survey->count - header->first_indirect);
    header->entry_mask =
        (uint)power_of_two(MAX(kernel->facts.site_count * ENTRIES_PER_SITE, LEAST_ENTRIES), CLSAN_MOST_ENTRIES) - 1;

    bool votes_in_slot = switches->traits & SWITCH_VOTES_IN_SLOT, uses_slots = placing.cells[1] > VOTE_CELLS;
    uint64_t slot_groups = votes_in_slot || (uses_slots && !one_group) ? launch_groups(launch) : uses_slots;
    header->slot_groups = (uint)slot_groups;
    lay_out_scratch(launch, kernel, switches->traits & SWITCH_RELEASE_ACQUIRE,
                    has_local_slot(kernel, switches) ? 0 : slot_groups, plan);
    return true;
}
