#include "layer/proof/races.h"

#include "layer/proof/tickets.h"

/* Past this much work, two accesses that share memory and clash in kind are taken to overlap. */
enum { SEARCH_BUDGET = 1000000 };
enum { MOST_RECALLED = 8 };

/* Accesses that differ only in their sites, such as the load and the store of a swap, need one search between them. */
struct place {
    const struct access *access;
    struct use *uses;
    bool is_changed; /* by some use */
};

struct use {
    struct use *next;
    const struct site_facts *site;
    bool *may_race;
};

struct pass {
    struct trace *trace;
    bool *may_race;       /* for each site */
    struct place *places; /* in one piece of memory */
    size_t place_count;
    long spare; /* what is left of the budget when the searches have had theirs */
    bool ignores_tickets;
};

static bool kinds_clash(const struct site_facts *a, const struct site_facts *b) {
    if (a->kind == SITE_ATOMIC || b->kind == SITE_ATOMIC) return a->kind != b->kind || a->is_narrow || b->is_narrow;
    return a->writes || b->writes;
}

static bool lie_apart(const struct pair *pair) {
    struct span a = affine_span(affine_plus(pair->a->claim.offset, pair->distance));
    struct span b = affine_span(pair->b->claim.offset);
    if (a.least < -AFFINE_LIMIT || a.most > AFFINE_LIMIT || b.least < -AFFINE_LIMIT || b.most > AFFINE_LIMIT)
        return false;
    return a.most + pair->a->claim.size <= b.least || b.most + pair->b->claim.size <= a.least;
}

static bool runs_into(struct trace *trace, struct phase *from, const struct phase *to) {
    from->mark = ++trace->marks;
    for (bool grew = true; grew;) {
        grew = false;
        for (const struct sequel *sequel = trace->sequels; sequel; sequel = sequel->next) {
            work_spend(&trace->work, 1);
            if (phase_find(sequel->from)->mark != trace->marks || phase_find(sequel->to)->mark == trace->marks)
                continue;
            phase_find(sequel->to)->mark = trace->marks;
            grew = true;
        }
    }
    return to->mark == trace->marks;
}

static bool can_race(const struct pass *pass, const struct access *a, const struct access *b);

/* What is asked on behalf of a ticket is answered without tickets. */
static bool may_meet(const void *data, const struct access *a, const struct access *b) {
    struct pass plain = *(const struct pass *)data;
    plain.ignores_tickets = true;
    return can_race(&plain, a, b);
}

static bool overlaps_as(const struct pass *pass, struct pair pair, enum pairing pairing) {
    pair.pairing = pairing;
    if (pass->trace->work.budget < pass->spare) return true;
    return may_overlap(pass->trace, &pair) &&
           (pass->ignores_tickets || !tickets_part(pass->trace, &pair, may_meet, pass));
}

static bool can_race(const struct pass *pass, const struct access *a, const struct access *b) {
    struct trace *trace = pass->trace;
    const struct proof_object *objects = trace->launch->objects;
    bool is_local = trace->kernel->objects[a->object].space == AS_LOCAL;
    struct pair pair = {a, b, (int64_t)(objects[a->object].origin - objects[b->object].origin),
                        .space = is_local ? FENCED_LOCAL : FENCED_GLOBAL};
    bool are_ordered = false;
    if (trace->barriers_order && a->phases[pair.space] && b->phases[pair.space]) {
        struct phase *own = phase_find(a->phases[pair.space]), *other = phase_find(b->phases[pair.space]);
        if (own == other) pair.phase = own;
        else are_ordered = !runs_into(trace, own, other) && !runs_into(trace, other, own);
    }
    if ((is_local && are_ordered) || lie_apart(&pair)) return false;
    /* An access that is not modelled may be a whole group's, and so race even with the work-item that made it. */
    if (!a->phases[pair.space] || !b->phases[pair.space]) return true;
    if (is_local) return overlaps_as(pass, pair, PAIR_IN_ONE_GROUP);
    if (are_ordered) return overlaps_as(pass, pair, PAIR_ACROSS_GROUPS);
    if (!overlaps_as(pass, pair, PAIR_ANY)) return false;
    return !trace->passage_count || overlaps_as(pass, pair, PAIR_IN_ONE_GROUP) ||
           overlaps_as(pass, pair, PAIR_ACROSS_GROUPS);
}

static bool are_alike(const struct access *a, const struct access *b) {
    return a->path == b->path && a->object == b->object && a->phases[FENCED_LOCAL] == b->phases[FENCED_LOCAL] &&
           a->phases[FENCED_GLOBAL] == b->phases[FENCED_GLOBAL] && a->claim.size == b->claim.size &&
           a->claim.offset.constant == b->claim.offset.constant &&
           (affine_has_same_terms(a->claim.offset, b->claim.offset) ||
            (affine_is_top(a->claim.offset) && affine_is_top(b->claim.offset)));
}

static void add_use(struct pass *pass, struct access *access) {
    struct work *work = &pass->trace->work;
    access->claim.offset = affine_current(work, access->claim.offset);
    struct place *place = pass->places + pass->place_count, *same = NULL;
    for (int i = 0; i < MOST_RECALLED && place > pass->places && !same; i++)
        if (are_alike((--place)->access, access)) same = place;
    if (!same) {
        same = &pass->places[pass->place_count++];
        *same = (struct place){.access = access};
    }
    struct use *use = work_take(work, sizeof *use);
    *use = (struct use){same->uses, access->site, &pass->may_race[access->site - pass->trace->kernel->sites]};
    same->uses = use;
    same->is_changed |= access->site->writes || access->site->kind == SITE_ATOMIC;
}

static void rule_out_between(const struct pass *pass, const struct place *a, const struct place *b) {
    bool do_race = false;
    for (const struct use *own = a->uses; own; own = own->next) {
        for (const struct use *other = b->uses; other; other = other->next) {
            work_spend(&pass->trace->work, 1);
            if ((*own->may_race && *other->may_race) || !kinds_clash(own->site, other->site)) continue;
            if (!do_race && !can_race(pass, a->access, b->access)) return;
            do_race = *own->may_race = *other->may_race = true;
        }
    }
}

static void rule_out_in(struct pass *pass, int object) {
    struct trace *trace = pass->trace;
    pass->place_count = 0;
    for (struct access *access = trace->accesses; access < trace->accesses + trace->access_count; access++)
        if (access->object != NO_OBJECT && !access->is_implied &&
            objects_share_memory(trace->launch, access->object, object))
            add_use(pass, access);
    const struct place *end = pass->places + pass->place_count;
    for (const struct place *a = pass->places; a < end; a++)
        for (const struct place *b = pass->places; b < end && a->is_changed; b++)
            if (b >= a || !b->is_changed) rule_out_between(pass, a, b);
}

static bool is_first_of_its_memory(const struct trace *trace, int object) {
    for (int i = 0; i < object; i++)
        if (objects_share_memory(trace->launch, i, object)) return false;
    return true;
}

void races_find(struct trace *trace, bool *may_race) {
    const struct kernel_facts *kernel = trace->kernel;
    struct pass pass = {.trace = trace, .spare = trace->work.budget - SEARCH_BUDGET};
    pass.may_race = may_race;
    pass.places = work_take(&trace->work, trace->access_count * sizeof *pass.places);
    for (int object = 0; object < (int)shared_object_count(kernel); object++)
        if (kernel->objects[object].kind != OBJECT_VALUE && is_first_of_its_memory(trace, object))
            rule_out_in(&pass, object);
}
