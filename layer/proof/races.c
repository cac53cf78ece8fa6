#include "layer/proof/races.h"

#include "layer/proof/overlap.h"

/* Past this much work, two accesses that share memory and clash in kind are taken to overlap. */
enum { SEARCH_BUDGET = 1000000 };

struct pass {
    struct trace *trace;
    long spare; /* what is left of the budget when the searches have had theirs */
};

static bool kinds_clash(const struct site_facts *a, const struct site_facts *b) {
    if (a->kind == SITE_ATOMIC || b->kind == SITE_ATOMIC) return a->kind != b->kind;
    return a->writes || b->writes;
}

static bool lie_apart(const struct meeting *meeting) {
    struct span a = form_span(form_plus(meeting->a->claim.offset, meeting->distance));
    struct span b = form_span(meeting->b->claim.offset);
    if (a.least < -FORM_LIMIT || a.most > FORM_LIMIT || b.least < -FORM_LIMIT || b.most > FORM_LIMIT) return false;
    return a.most + meeting->a->claim.size <= b.least || b.most + meeting->b->claim.size <= a.least;
}

static bool overlaps_as(const struct pass *pass, struct meeting meeting, enum pairing pairing) {
    meeting.pairing = pairing;
    return pass->trace->work.budget < pass->spare || may_overlap(pass->trace, &meeting);
}

static bool may_race(const struct pass *pass, const struct access *a, const struct access *b) {
    const struct trace *trace = pass->trace;
    const struct proof_object *objects = trace->launch->objects;
    bool is_local = trace->kernel->objects[a->object].space == AS_LOCAL;
    struct meeting meeting = {a, b, (int64_t)(objects[a->object].origin - objects[b->object].origin),
                              .space = is_local ? FENCED_LOCAL : FENCED_GLOBAL};
    bool are_ordered = false;
    if (trace->barriers_order && a->phases[meeting.space] && b->phases[meeting.space]) {
        meeting.phase = phase_find(a->phases[meeting.space]);
        are_ordered = meeting.phase != phase_find(b->phases[meeting.space]);
    }
    if ((is_local && are_ordered) || lie_apart(&meeting)) return false;
    /* An access that is not modelled may be a whole group's, and so race even with the work-item that made it. */
    if (!a->phases[meeting.space] || !b->phases[meeting.space]) return true;
    if (is_local) return overlaps_as(pass, meeting, PAIR_IN_ONE_GROUP);
    if (are_ordered) return overlaps_as(pass, meeting, PAIR_ACROSS_GROUPS);
    if (!overlaps_as(pass, meeting, PAIR_ANY)) return false;
    return !trace->passage_count || overlaps_as(pass, meeting, PAIR_IN_ONE_GROUP) || overlaps_as(pass, meeting, PAIR_ACROSS_GROUPS);
}

static void rule_out_among(const struct pass *pass, const struct access **accesses, size_t count, uint8_t *sites) {
    const struct site_facts *first_site = pass->trace->kernel->sites;
    for (size_t i = 0; i < count; i++) {
        const struct access *a = accesses[i];
        if (a->site->kind != SITE_ATOMIC && !a->site->writes) continue;
        work_spend(&pass->trace->work, (long)count);
        for (size_t j = 0; j < count; j++) {
            const struct access *b = accesses[j];
            uint8_t *own = &sites[a->site - first_site], *other = &sites[b->site - first_site];
            bool was_seen = j < i && (b->site->kind == SITE_ATOMIC || b->site->writes);
            if (was_seen || !((*own | *other) & PROVED_RACE_FREE) || !kinds_clash(a->site, b->site) || !may_race(pass, a, b)) continue;
            *own &= (uint8_t)~PROVED_RACE_FREE;
            *other &= (uint8_t)~PROVED_RACE_FREE;
        }
    }
}

static bool is_first_of_its_memory(const struct trace *trace, int object) {
    for (int i = 0; i < object; i++)
        if (objects_share_memory(trace->launch, i, object)) return false;
    return true;
}

void races_rule_out(struct trace *trace, uint8_t *sites) {
    const struct kernel_facts *kernel = trace->kernel;
    struct pass pass = {trace, trace->work.budget - SEARCH_BUDGET};
    const struct access **accesses = work_take(&trace->work, trace->access_count * sizeof(const struct access *));
    for (int object = 0; object < (int)shared_object_count(kernel); object++) {
        if (kernel->objects[object].kind == OBJECT_VALUE || !is_first_of_its_memory(trace, object)) continue;
        size_t count = 0;
        for (const struct access *access = trace->accesses; access < trace->accesses + trace->access_count; access++)
            if (access->object != NO_OBJECT && !access->is_implied && objects_share_memory(trace->launch, access->object, object))
                accesses[count++] = access;
        rule_out_among(&pass, accesses, count, sites);
    }
}
