#include "layer/twin/groups.h"

#include "layer/twin/faults.h"
#include "layer/twin/partner.h"
#include "report/record.h"

/* A kernel needs no test of its ids if it is launched to fit, so a size that is off by a plain factor says more. */
static void weigh_causes(struct finding *finding) {
    bool is_misfit = finding->cause == CAUSE_HALF_SIZE || finding->cause == CAUSE_THREE_QUARTERS;
    bool lacks_bound = text_is(finding->blame.told, "kind", "missing-bound");
    bool has_test = json_array_size(json_object_get(finding->access.story, "tests"));
    if ((is_misfit && lacks_bound) || finding->cause == CAUSE_ALIASED_ARGUMENTS || finding->subject.is_null)
        finding->blame.told = NULL;
    else if (!lacks_bound &&
             (finding->cause == CAUSE_ROUNDED_UP ? finding->blame.told || has_test : is_misfit && finding->blame.told))
        finding->cause = CAUSE_NONE;
}

/* Equal for findings with one cause, in any launch; 0 if the finding has nothing to go by. */
static uint64_t key_of(const struct found *found) {
    const struct finding *finding = &found->finding;
    const json_t *blame = finding->blame.told, *place = json_object_get(blame, "place");
    struct digest key = {0};
    digest_add_text(&key, finding->kernel);
    if (place) {
        const json_t *file = json_array_get(finding->blame.files, (size_t)item_number(place, 0));
        digest_add_text(&key, get_text(blame, "kind"));
        digest_add_text(&key, item_text(file, 1));
        digest_add(&key, (int64_t[]){item_number(place, 1), item_number(place, 2)}, 2 * sizeof(int64_t));
        return key.low;
    }
    if (!found->origin || fault_is_race(found->entry) || !finding->access.size) return 0;
    /* One index that is wrong for several buffers of one length, or several accesses to one buffer. */
    bool is_overrun = finding->kind == KIND_OUT_OF_BOUNDS;
    uint64_t facts[] = {finding->kind, is_overrun ? finding->subject.size / finding->access.size : found->entry->object,
                        finding->offset < 0};
    digest_add_text(&key, finding->source);
    digest_add_text(&key, found->origin);
    digest_add(&key, facts, sizeof facts);
    return key.low;
}

/* Races on one object that have an access in common are mended together, unless each has a cause of its own. */
static bool races_meet(const struct outcome *outcome, const struct found *a, const struct found *b) {
    if (!fault_is_race(a->entry) || a->finding.kind != b->finding.kind || a->entry->object != b->entry->object)
        return false;
    const struct site_facts *sites[] = {outcome_site(outcome, fault_site(a->entry)), partner_of(outcome, a->entry).site,
                                        outcome_site(outcome, fault_site(b->entry)),
                                        partner_of(outcome, b->entry).site};
    return sites[0] == sites[2] || sites[0] == sites[3] || (sites[1] && (sites[1] == sites[2] || sites[1] == sites[3]));
}

static void spread(const struct outcome *outcome, struct found *all, size_t count, const struct found *from) {
    for (struct found *each = all; each < all + count; each++) {
        if (!each->is_new || each->finding.group || !races_meet(outcome, from, each)) continue;
        each->finding.group = from->finding.group;
        each->finding.blame = from->finding.blame;
        spread(outcome, all, count, each);
    }
}

static void join_races(const struct outcome *outcome, struct found *all, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (all[i].finding.group) spread(outcome, all, count, &all[i]);
    for (size_t i = 0; i < count; i++) {
        if (!all[i].is_new || all[i].finding.group || !fault_is_race(all[i].entry)) continue;
        struct digest key = {fault_site(all[i].entry), all[i].finding.kind};
        digest_add_text(&key, all[i].finding.kernel);
        digest_add_text(&key, all[i].finding.source);
        all[i].finding.group = key.low;
        spread(outcome, all, count, &all[i]);
    }
}

static void move_to(struct found *all, size_t from, size_t to) {
    struct found moved = all[from];
    memmove(all + to + 1, all + to, (from - to) * sizeof *all);
    all[to] = moved;
}

void groups_form(const struct outcome *outcome, struct found *all, size_t count) {
    for (size_t i = 0; i < count; i++) {
        weigh_causes(&all[i].finding);
        all[i].finding.group = all[i].is_new ? key_of(&all[i]) : 0;
    }
    join_races(outcome, all, count);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        for (size_t i = end; i < count && all[first].finding.group; i++) {
            if (all[i].finding.group != all[first].finding.group) continue;
            bool leads = kind_is_error(all[i].finding.kind) && !kind_is_error(all[first].finding.kind);
            move_to(all, i, leads ? first : end);
            end++;
        }
    }
}
