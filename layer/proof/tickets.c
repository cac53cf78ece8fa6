#include "layer/proof/tickets.h"

#include "layer/proof/bounds.h"

#define ANY_MORE (2 * AFFINE_LIMIT)

struct affine ticket_take(struct trace *trace, struct integer_type type) {
    struct affine ticket = integer_unknown(&trace->work, type, true);
    if (ticket.count == 1) ticket.terms[0].symbol->taken_at = trace->access_count;
    return trace->accesses[trace->access_count - 1].ticket = ticket;
}

static size_t newest_in(struct affine affine, size_t newest) {
    for (int i = 0; i < affine.count; i++)
        if (affine.terms[i].symbol->taken_at > newest) newest = affine.terms[i].symbol->taken_at;
    return newest;
}

/* The increment whose result the access's address comes from, directly or through a division; or NULL. */
static const struct access *increment_for(struct trace *trace, const struct access *access) {
    size_t newest = newest_in(access->claim.offset, 0);
    for (const struct path *fact = access->path; fact && !newest; fact = fact->before) {
        work_spend(&trace->work, 1);
        if (fact->kind == FACT_DEFINITION) newest = newest_in(fact->affine, newest);
    }
    return newest ? &trace->accesses[newest - 1] : NULL;
}

/* The most that one work-item adds there in all; negative if it may do anything else. */
static double most_added(struct trace *trace, const struct access *access, const struct access *like) {
    if (!access->is_increment || access->bytes.size != like->bytes.size) return -1;
    struct span amount = bounds_of(&trace->work, access->path, access->amount);
    return amount.least < 0 ? -1 : (double)amount.most * access->repeats;
}

/* Whether nothing but increments comes between the two, which are in the trace's order, and those never wrap round. */
static bool only_rises(struct trace *trace, const struct access *first, const struct access *last,
                       meeting_test *may_meet, const void *data) {
    const struct proof_launch *launch = trace->launch;
    bool is_local = trace->kernel->objects[first->object].space == AS_LOCAL;
    const uint64_t *items = is_local ? launch->local_size : launch->global_size;
    double total = 0;
    for (const struct access *each = trace->accesses; each < trace->accesses + trace->access_count; each++) {
        work_spend(&trace->work, 1);
        if (each->object == NO_OBJECT || each->is_implied || !each->site->writes ||
            !objects_share_memory(launch, each->object, first->object))
            continue;
        double added = most_added(trace, each, first);
        if (added >= 0) total += added;
        else if (each->repeats > 1 || (each >= first && each <= last) || may_meet(data, each, first) ||
                 may_meet(data, each, last))
            return false;
    }
    return total * (double)items[0] * (double)items[1] * (double)items[2] < UINT32_MAX;
}

static bool overlaps_if(struct trace *trace, struct pair pair, struct relation first, struct relation second) {
    pair.relations[0] = first;
    pair.relations[1] = second;
    pair.relation_count = 2;
    return may_overlap(trace, &pair);
}

bool tickets_part(struct trace *trace, const struct pair *pair, meeting_test *may_meet, const void *data) {
    const struct access *a = increment_for(trace, pair->a), *b = a ? increment_for(trace, pair->b) : NULL;
    if (!b || a->object != b->object || trace->kernel->traits.unseen >= 0) return false;
    if ((size_t)a->object >= shared_object_count(trace->kernel)) return false;
    bool is_in_one_group = pair->pairing == PAIR_IN_ONE_GROUP && trace->launch->local_size[0];
    if (trace->kernel->objects[a->object].space == AS_LOCAL && !is_in_one_group) return false;
    struct work *work = &trace->work;
    struct affine a_end = affine_add(work, a->ticket, 1, a->amount), b_end = affine_add(work, b->ticket, 1, b->amount);
    struct affine a_place = a->bytes.offset, b_place = b->bytes.offset;
    if (affine_is_top(a_end) || affine_is_top(b_end) || affine_is_top(a_place) || affine_is_top(b_place) ||
        most_added(trace, a, b) < 0 || most_added(trace, b, a) < 0 ||
        !only_rises(trace, a < b ? a : b, a < b ? b : a, may_meet, data))
        return false;

    /* They count at different places, or one's numbers end before the other's begin. */
    struct relation above = {a_place, b_place, {1, ANY_MORE}}, below = {a_place, b_place, {-ANY_MORE, -1}};
    struct relation same = {a_place, b_place, {0, 0}};
    return !overlaps_if(trace, *pair, same, (struct relation){a->ticket, b_end, {0, ANY_MORE}}) &&
           !overlaps_if(trace, *pair, same, (struct relation){a_end, b->ticket, {-ANY_MORE, 0}}) &&
           !overlaps_if(trace, *pair, above, above) && !overlaps_if(trace, *pair, below, below);
}
