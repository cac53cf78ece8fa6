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

static uint64_t key_of_place(const struct finding *finding, const char *kind, const json_t *place,
                             const json_t *files) {
    struct digest key = {(uint64_t)item_number(place, 1), (uint64_t)item_number(place, 2)};
    digest_add_text(&key, finding->kernel);
    digest_add_text(&key, kind);
    digest_add_text(&key, item_text(json_array_get(files, (size_t)item_number(place, 0)), 1));
    return key.low;
}

/* Equal for findings with one cause, in any launch; 0 if the finding has nothing to go by. */
static uint64_t key_of(const struct found *found) {
    const struct finding *finding = &found->finding;
    const json_t *blame = finding->blame.told, *place = json_object_get(blame, "place");
    struct digest key = {0};
    digest_add_text(&key, finding->kernel);
    if (place) return key_of_place(finding, get_text(blame, "kind"), place, finding->blame.files);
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

/* A work-item that is at the very end of a test which is known to be too loose should not be there. */
static void join_loose_bound(struct finding *finding, const struct found *all, size_t count) {
    for (size_t side = 0; side < 2; side++) {
        const json_t *tests = json_object_get(side ? finding->other.story : finding->access.story, "tests");
        for (size_t i = 0; i < json_array_size(tests); i++) {
            const json_t *test = json_array_get(tests, i);
            if (!get_flag(test, "at_limit")) continue;
            uint64_t key = key_of_place(finding, "loose-bound", json_object_get(test, "place"), finding->story_files);
            for (const struct found *each = all; each < all + count && !finding->blame.told; each++) {
                if (each->finding.group != key) continue;
                finding->group = key;
                finding->blame = each->finding.blame;
            }
        }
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
    for (size_t i = 0; i < count; i++) join_loose_bound(&all[i].finding, all, count);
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
