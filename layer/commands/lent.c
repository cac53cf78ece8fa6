#include "layer/commands/lent.h"

#include <utlist.h>

/* A loan of up to a granule is listed under the granule that it begins in. */
enum { GRANULE = 128, BUCKETS = 512 };

static struct loan *buckets[BUCKETS], *large;

static struct lent_frame {
    struct frame frame;
    size_t loans;
} frames[LOANS_KEPT + 1];
static atomic_size_t frame_count;

static struct loan **list_of(const struct loan *loan) {
    struct range addresses = loan->addresses;
    return addresses.end - addresses.begin > GRANULE ? &large : &buckets[addresses.begin / GRANULE % BUCKETS];
}

static struct lent_frame *place_of(const struct frame *frame) {
    struct lent_frame *each = frames, *end = frames + frame_count;
    while (each < end && (each->frame.slot != frame->slot || each->frame.return_address != frame->return_address))
        each++;
    return each;
}

void lent_add(struct loan *loan) {
    struct loan **list = list_of(loan);
    DL_APPEND2(*list, loan, previous_near, next_near);
    struct lent_frame *place = loan->frame.slot ? place_of(&loan->frame) : NULL;
    if (place && place == frames + frame_count) frames[frame_count++] = (struct lent_frame){loan->frame, 0};
    if (place) place->loans++;
}

void lent_remove(struct loan *loan) {
    struct loan **list = list_of(loan);
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the list holds the loan, so it is not empty.
    DL_DELETE2(*list, loan, previous_near, next_near);
    struct lent_frame *place = loan->frame.slot ? place_of(&loan->frame) : NULL;
    if (place && !--place->loans) *place = frames[--frame_count];
}

void lent_clear(void) {
    memset(buckets, 0, sizeof buckets);
    large = NULL;
    frame_count = 0;
}

static struct loan **gather(struct loan **end, struct loan *list, struct range addresses) {
    for (struct loan *loan = list; loan; loan = loan->next_near)
        if (hulls_overlap(loan->addresses, addresses)) *end++ = loan;
    return end;
}

struct loan *const *lent_at(struct range addresses) {
    static struct loan *found[LOANS_KEPT + 2];
    uint64_t first = addresses.begin / GRANULE - 1, count = addresses.end / GRANULE + 1 - first;
    struct loan **end = gather(found, large, addresses);
    for (uint64_t i = 0; i < count && i < BUCKETS; i++) end = gather(end, buckets[(first + i) % BUCKETS], addresses);
    *end = NULL;
    return found;
}

bool lent_has_frames(void) { return frame_count; }

bool lent_frame_is_gone(void) {
    const struct lent_frame *end = frames + frame_count;
    pthread_t self = pthread_self();
    bool has_own = false, is_gone = false;
    for (const struct lent_frame *each = frames; each < end; each++) has_own |= pthread_equal(each->frame.thread, self);
    for (const struct lent_frame *each = frames; each < end && !is_gone; each++)
        is_gone = (!has_own || pthread_equal(each->frame.thread, self)) && frame_is_gone(&each->frame);
    return is_gone;
}
