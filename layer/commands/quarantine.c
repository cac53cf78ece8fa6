#include "layer/commands/quarantine.h"

#include "common/options.h"
#include "layer/commands/released.h"

enum { KEPT = 64, LARGEST_KEPT = 1 << 20 };

struct inmate {
    struct freeing freeing;
    struct memory *remains; /* NULL in a place that is empty */
};

static struct lock lock = LOCK(LOCK_QUARANTINE);
static struct inmate inmates[KEPT];
static atomic_size_t admitted;

static cl_int give_back(struct freeing freeing) {
    if (freeing.free_usm) return freeing.free_usm(freeing.context, freeing.address);
    driver.clSVMFree(freeing.context, freeing.address);
    return CL_SUCCESS;
}

static bool discharge(struct inmate inmate) {
    if (!inmate.remains) return false;
    inmate.remains->is_quarantined = false;
    give_back(inmate.freeing);
    record_release(inmate.remains);
    return true;
}

static void admit(struct inmate inmate) {
    lock_take(&lock);
    struct inmate *place = &inmates[admitted++ % KEPT], oldest = *place;
    *place = inmate;
    lock_drop(&lock);
    discharge(oldest);
}

static bool is_worth_keeping(struct freeing freeing) {
    struct memory *memory = memory_at(freeing.address);
    bool is_worth = memory && !memory->released && memory->address == freeing.address &&
                    memory->context->handle == freeing.context && memory->context->record.held &&
                    memory->size <= LARGEST_KEPT && options()->checks & KIND_BIT(KIND_USE_AFTER_RELEASE);
    record_release(memory);
    return is_worth;
}

cl_int quarantine_free(const char *call, struct freeing freeing) {
    bool is_in_use = released_too_early(call, freeing.address), keeps = is_in_use || is_worth_keeping(freeing);
    allocation_free(freeing.address);
    struct memory *remains = keeps ? memory_at(freeing.address) : NULL;
    if (remains) remains->is_quarantined = true;
    if (is_in_use) record_release(remains);
    else if (remains) admit((struct inmate){freeing, remains});
    else return give_back(freeing);
    return CL_SUCCESS;
}

bool quarantine_empty(cl_context context) {
    bool freed = false;
    for (size_t i = 0; i < KEPT && i < admitted; i++) {
        struct inmate inmate = {0};
        lock_take(&lock);
        if (inmates[i].freeing.context == context) {
            inmate = inmates[i];
            inmates[i] = (struct inmate){0};
        }
        lock_drop(&lock);
        freed |= discharge(inmate);
    }
    return freed;
}
