#include "layer/commands/backings.h"

#include "common/options.h"
#include "layer/commands/loans.h"
#include "layer/commands/mappings.h"
#include "layer/twin/twin.h"
#include "layer/watch/heap.h"
#include "layer/watch/traps.h"

/* Of a root. */
struct backing {
    struct frame frame;
    atomic_bool was_written, is_freed;
    struct callers freed; /* set before `is_freed` */
};

static const struct attachment_key key = {.size = sizeof(struct backing)};
static atomic_bool is_distrusted;

static struct backing *backing_of(const struct memory *memory) {
    return memory && memory->host_pointer && !memory->released ? record_attached(memory->root, &key) : NULL;
}

static struct range addresses_of(const struct memory *memory) {
    return (struct range){(uintptr_t)memory->host_pointer, (uintptr_t)memory->host_pointer + memory->size};
}

static _Thread_local struct {
    struct range addresses;
    const struct memory *root;
    const struct callers *callers;
    bool found;
} search;

static bool lies_in_search(const struct memory *memory) {
    struct range own = addresses_of(memory);
    return own.begin && own.begin < search.addresses.end && search.addresses.begin < own.end;
}

static void find_other(void *record) {
    const struct memory *memory = record;
    /* Of a released object only a copy is listed, whose commands may still be running. */
    bool is_own = search.root && (memory->root == search.root || memory->serial == search.root->serial);
    search.found |= lies_in_search(memory) && !is_own && !(search.root && memory->released);
}

bool backings_overlap(struct range addresses, const struct memory *own) {
    search.addresses = addresses;
    search.root = own ? own->root : NULL;
    search.found = false;
    record_each(RECORD_MEMORY, find_other);
    return search.found;
}

static void mark_freed(void *record) {
    struct backing *backing = lies_in_search(record) ? backing_of(record) : NULL;
    if (!backing || backing->is_freed) return;
    backing->freed = *search.callers;
    backing->is_freed = true;
}

static bool on_free(struct range block, bool is_marked) {
    if (!traps_in_application() || locks_any_held()) return false;
    traps_enter_call();
    bool stays = loans_check_free(block);
    if (is_marked && !stays) {
        struct callers callers;
        callers_capture(&callers);
        search.addresses = block;
        search.callers = &callers;
        record_each(RECORD_MEMORY, mark_freed);
        search.callers = NULL;
    }
    traps_leave_call();
    return stays;
}

void backings_watch_heap(uint64_t address) { heap_watch(address, on_free); }

void backings_add(struct memory *memory) {
    if (!(options()->checks & KIND_BIT(KIND_HOST_RACE))) return;
    /* The host may use SVM and USM as it likes, or must map them, which another check sees to. */
    bool is_backed = memory && memory->host_pointer && memory->root == memory;
    struct memory *allocation = is_backed ? memory_at(memory->host_pointer) : NULL;
    struct backing *backing = is_backed && !(allocation && !allocation->released) ? record_attach(memory, &key) : NULL;
    if (backing) {
        backing->frame = frame_holding((uintptr_t)memory->host_pointer);
        backings_watch_heap((uintptr_t)memory->host_pointer);
    }
    record_release(allocation);
}

bool backings_addresses(const struct use *use, struct range *addresses) {
    const struct memory *memory = use->memory;
    bool is_shared = memory->kind == MEMORY_SVM || (memory->address && memory->fine_grained);
    if (is_shared && use->arg >= 0 && options()->intrudes && !mappings_any(memory)) {
        *addresses = (struct range){(uintptr_t)memory->address, (uintptr_t)memory->address + memory->size};
        return true;
    }
    if (!backing_of(memory) || mappings_any(memory)) return false;
    *addresses = addresses_of(use->memory);
    /* An image's bytes are counted as if it had no pitch, so only a launch's use of all of it has addresses. */
    if (use->memory->kind == MEMORY_IMAGE) return use->arg >= 0;
    uint64_t base = addresses->begin - use->memory->origin;
    *addresses = (struct range){base + use->hull.begin, base + use->hull.end};
    return use->arg >= 0 || block_is_dense(use->block);
}

bool backings_is_steady(const struct memory *memory) {
    const struct backing *backing = backing_of(memory);
    return backing && !backing->was_written && !is_distrusted;
}

void backings_distrust(void) { is_distrusted = true; }

/* Begins a finding if the memory is gone. */
static bool is_gone(const struct use *use, struct finding *finding) {
    const struct backing *backing = backing_of(use->memory);
    uint64_t start = (uintptr_t)use->memory->host_pointer;
    bool is_freed = backing->is_freed || heap_first_poisoned((struct range){start, start + 1});
    if (!is_freed && !frame_is_gone(&backing->frame)) return false;
    *finding =
        (struct finding){.kind = KIND_HOST_RACE, .misuse = is_freed ? MISUSE_BACKING_FREED : MISUSE_BACKING_RETURNED};
    if (backing->is_freed) finding->released_in = callers_place(&backing->freed);
    use_describe(use, (struct range){0}, finding);
    return true;
}

static bool forbids_side(const struct transfer *transfer, const struct side *side) {
    struct backing *backing = transfer->region[0] ? backing_of(side->memory) : NULL;
    if (!backing) return false;
    bool is_map = transfer->type == CL_COMMAND_MAP_BUFFER || transfer->type == CL_COMMAND_MAP_IMAGE;
    if (side == &transfer->target) loans_recall(addresses_of(side->memory), true);
    if (side == &transfer->target && !is_map) backing->was_written = true;
    struct finding finding;
    if (!is_gone(&(struct use){.memory = side->memory, .arg = -1}, &finding)) return false;
    finding.access.call = transfer->call;
    finding.called_from = callers_place(&transfer->callers);
    return report_finding(&finding);
}

cl_int backings_admit_transfer(const struct transfer *transfer) {
    bool forbids = forbids_side(transfer, &transfer->source) || forbids_side(transfer, &transfer->target);
    return forbids ? CL_INVALID_MEM_OBJECT : CL_SUCCESS;
}

static bool forbids_argument(struct launch *launch, cl_uint index) {
    struct memory *memory = launch->args[index].memory;
    const struct twin_description *description = report_may_select(launch->kernel->name) ? twin_describe(launch) : NULL;
    const struct twin_parameter *parameter = description ? &description->parameters[index] : NULL;
    if (parameter && !parameter->read && !parameter->written) return false;
    bool writes = !parameter || parameter->written;
    if (writes) backing_of(memory)->was_written = true;
    loans_recall(addresses_of(memory), writes);
    struct finding finding;
    if (!is_gone(&(struct use){memory, (int)index, .name = parameter ? parameter->name : NULL}, &finding)) return false;
    finding.access.kernel = launch->kernel->name;
    finding.called_from = callers_place(&launch->callers);
    launch_describe(launch, &finding);
    return report_finding(&finding);
}

cl_int backings_admit_launch(struct launch *launch) {
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++)
        if (backing_of(launch->args[i].memory) && forbids_argument(launch, i)) return CL_INVALID_MEM_OBJECT;
    return CL_SUCCESS;
}
