/* Runs the real race cell, packed and unpacked at every step, over all short sequences of accesses and barriers, and
 * compares its verdicts with the definition of a race. Each group has three work-items; the first two are one
 * sub-group. */
#include "device/cell.h"
#include "tests/support/check.h"

#include <string.h>

enum { GROUPS = 2, GROUP_SIZE = 3, SUB_GROUP_SIZE = 2, LONGEST = 5, SUB_GROUP_BITS = 3, TAG = 1 };
enum pause { NO_BARRIER, FENCING_BARRIER, LOOSE_BARRIER, SUB_GROUP_BARRIER };

static const struct operation {
    uint kind, mixed, value;
} operations[] = {{CLSAN_READ, 1, 0},   {CLSAN_WRITE, 0, 1}, {CLSAN_WRITE, 0, 2},
                  {CLSAN_ATOMIC, 1, 0}, {CLSAN_WRITE, 1, 0}, {CLSAN_ATOMIC_LOAD, 1, 0}};

struct clocks {
    uint barriers, fences, sub_group_barriers; /* the last is of the first sub-group, since the group's barrier */
    uint fenced_at;
};

struct access {
    uint item;
    struct operation operation;
    struct clocks clocks;
};

struct history {
    struct access accesses[LONGEST];
    struct clocks clocks[GROUPS];
    uint length, seen_items[GROUPS];
    ulong word;
    unsigned expected, found; /* sets of faults */
};

static enum pause other_pause;
static size_t operation_count = sizeof operations / sizeof *operations;
static unsigned long sequences;

static const ulong all_parts = 3UL << 8 * CLSAN_PAST_SITE_BITS |
                               (ulong)(CLSAN_KEEPS_PAST | CLSAN_KEEPS_LOOSE | CLSAN_KEEPS_NEAR | CLSAN_KEEPS_WATCHERS)
                                   << 8 * CLSAN_PARTS;
static ulong layout = 3UL << 8 * CLSAN_SITE_BITS | 4UL << 8 * CLSAN_VALUE_BITS | 8UL << 8 * CLSAN_TIME_BITS |
                      3UL << 8 * CLSAN_ITEM_BITS | 3UL << 8 * CLSAN_PEER_BITS;
static struct clsan_cell_masks masks;
static bool forgets; /* as a cell of local memory does, where every barrier fences that */
static unsigned long quick_steps;

static bool is_atomic(uint kind) { return kind == CLSAN_ATOMIC || kind == CLSAN_ATOMIC_LOAD; }
static bool writes(uint kind) { return kind == CLSAN_WRITE || kind == CLSAN_ATOMIC; }

static enum clsan_fault by_definition(const struct access *a, const struct access *b) {
    struct operation first = a->operation, second = b->operation;
    if (a->item == b->item || !(writes(first.kind) || writes(second.kind)) ||
        (is_atomic(first.kind) && is_atomic(second.kind)))
        return CLSAN_FAULT_NONE;
    if (a->item / GROUP_SIZE == b->item / GROUP_SIZE) {
        if (a->clocks.fences != b->clocks.fences) return CLSAN_FAULT_NONE;
        if (a->clocks.barriers != b->clocks.barriers) return CLSAN_FAULT_MISSING_FENCE;
        bool in_sub_group = a->item % GROUP_SIZE < SUB_GROUP_SIZE && b->item % GROUP_SIZE < SUB_GROUP_SIZE;
        if (in_sub_group && a->clocks.sub_group_barriers != b->clocks.sub_group_barriers) return CLSAN_FAULT_NONE;
    }
    return first.mixed || second.mixed || first.value != second.value ? CLSAN_FAULT_RACE : CLSAN_FAULT_SAME_VALUE;
}

static enum clsan_fault by_cell(struct history *history, const struct access *access) {
    uint lane = access->item % GROUP_SIZE, barrier_time = access->clocks.barriers << SUB_GROUP_BITS;
    uint sub_group_barriers = lane < SUB_GROUP_SIZE ? access->clocks.sub_group_barriers : 0;
    struct clsan_visit visit = {.item = access->item,
                                .group_first = access->item - lane,
                                .group_size = GROUP_SIZE,
                                .time = barrier_time + sub_group_barriers,
                                .barrier_time = barrier_time,
                                .fenced_time = access->clocks.fenced_at << SUB_GROUP_BITS,
                                .sub_group_time = sub_group_barriers ? barrier_time + sub_group_barriers : 0,
                                .kind = access->operation.kind,
                                .site = history->length + 1,
                                .mixed = access->operation.mixed,
                                .value = access->operation.value};
    if (other_pause == SUB_GROUP_BARRIER) {
        visit.sub_group_first = lane / SUB_GROUP_SIZE * SUB_GROUP_SIZE;
        visit.sub_group_size = lane < SUB_GROUP_SIZE ? SUB_GROUP_SIZE : 1;
    }
    if (!history->length) {
        history->word = clsan_first_word(layout, TAG, &visit);
        return CLSAN_FAULT_NONE;
    }
    struct clsan_state state = clsan_unpack(layout, history->word);
    CHECK(clsan_pack(layout, &state) == history->word);
    enum clsan_fault fault = clsan_step(&state, &visit);
    ulong first = clsan_first_word(layout, TAG, &visit), next = clsan_pack(layout, &state);
    for (int is_local = forgets; is_local <= !history->seen_items[1]; is_local++) {
        ulong quick = clsan_quick_step(layout, masks, history->word, first, &visit, is_local, forgets);
        CHECK(!quick || (quick == next && !fault));
        quick_steps += quick != 0;
    }
    history->word = next;
    return fault;
}

/* The cell must find a fault at the very access that makes the first one, and of a kind that is there. It must go on to
 * find a data race if there is one. Once it has found that, nothing is asked of it. */
static bool agrees(const struct history *history) {
    unsigned race = 1U << CLSAN_FAULT_RACE, same_value = 1U << CLSAN_FAULT_SAME_VALUE;
    if (!history->expected != !history->found || (history->expected & race & ~history->found)) return false;
    /* Where a sub-group's barrier lies between its stores, a race of equal stores may be given as the graver kind. */
    unsigned allowed =
        history->expected | (other_pause == SUB_GROUP_BARRIER && (history->expected & same_value) ? race : 0);
    /* After a missing fence and a race between groups, the cell no longer tells which pair is which. */
    if ((history->expected & 1U << CLSAN_FAULT_MISSING_FENCE) && (history->expected & same_value)) allowed |= race;
    return !(history->found & ~allowed);
}

static void show(const struct history *history) {
    for (const struct access *each = history->accesses; each < history->accesses + history->length; each++)
        fprintf(stderr, "item %u kind %u mixed %u value %u after %u barriers, %u fencing, %u of the sub-group\n",
                each->item, each->operation.kind, each->operation.mixed, each->operation.value, each->clocks.barriers,
                each->clocks.fences, each->clocks.sub_group_barriers);
    fprintf(stderr, "expected %#x, found %#x\n", history->expected, history->found);
}

static void pass(struct clocks *clocks, enum pause pause) {
    if (pause == SUB_GROUP_BARRIER) clocks->sub_group_barriers++;
    if (pause != FENCING_BARRIER && pause != LOOSE_BARRIER) return;
    clocks->barriers++;
    clocks->sub_group_barriers = 0;
    if (pause == LOOSE_BARRIER) return;
    clocks->fences++;
    clocks->fenced_at = clocks->barriers;
}

static void extend(const struct history *before);

static void try_access(const struct history *before, uint item, enum pause pause, struct operation operation) {
    struct history history = *before;
    pass(&history.clocks[item / GROUP_SIZE], pause);
    history.seen_items[item / GROUP_SIZE] |= 1U << item % GROUP_SIZE;
    struct access *access = &history.accesses[history.length];
    *access = (struct access){item, operation, history.clocks[item / GROUP_SIZE]};
    for (uint i = 0; i < history.length; i++)
        history.expected |= 1U << by_definition(&history.accesses[i], access) & ~1U;
    history.found |= 1U << by_cell(&history, access) & ~1U;
    history.length++;
    sequences++;
    if (!agrees(&history)) show(&history);
    CHECK(agrees(&history));
    if (history.length < LONGEST && !(history.found & 1U << CLSAN_FAULT_RACE)) extend(&history);
}

/* Of sequences that differ only in which group, or which of two like work-items, comes first, one is enough. */
static bool is_first_of_its_like(const struct history *history, uint item) {
    uint lane = item % GROUP_SIZE, seen = history->seen_items[item / GROUP_SIZE];
    if (item >= GROUP_SIZE && !history->length) return false;
    return lane == 0 || (seen >> (lane - 1) & 1) || (lane == SUB_GROUP_SIZE && other_pause == SUB_GROUP_BARRIER);
}

static void extend(const struct history *before) {
    const enum pause pauses[] = {NO_BARRIER, FENCING_BARRIER, other_pause};
    for (uint item = 0; item < (forgets ? 1 : GROUPS) * GROUP_SIZE; item++) {
        if (!is_first_of_its_like(before, item)) continue;
        for (size_t pause = 0; pause < (before->seen_items[item / GROUP_SIZE] ? 2U + (other_pause != NO_BARRIER) : 1U);
             pause++)
            for (size_t i = 0; i < operation_count; i++) try_access(before, item, pauses[pause], operations[i]);
    }
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    other_pause = !strcmp(argv[1], "sub-groups")       ? SUB_GROUP_BARRIER
                  : !strcmp(argv[1], "loose-barriers") ? LOOSE_BARRIER
                                                       : NO_BARRIER;
    /* The cell is not exact where atomic loads meet these barriers: docs/architecture.md has that limit. */
    forgets = !strcmp(argv[1], "local-memory");
    if (other_pause != NO_BARRIER || forgets) operation_count--;
    if (!forgets) layout |= all_parts;
    masks = clsan_masks_of(layout);
    extend(&(struct history){0});
    CHECK(quick_steps > 0);
    printf("%lu sequences agree, with %lu quick steps\n", sequences, quick_steps);
    return 0;
}
