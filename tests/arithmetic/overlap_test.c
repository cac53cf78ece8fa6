/* Whether two work-items can touch one byte, against every pair of work-items and of rounds. */
#include "layer/proof/overlap.h"
#include "tests/arithmetic/grid.h"
#include "tests/support/check.h"

enum { LOCAL_X, LOCAL_Y, GROUP, ROUND };

static struct trace trace;
static struct grid grid;

struct side {
    struct linear offset;
    struct region region;
    struct access access;
};

struct tally {
    int pair, apart, proved_apart;
};

/* Mostly a layout that gives each work-item its own element, or nearly; else anything. */
static struct linear draw_offset(const int counts[AXES], int64_t size) {
    if (!draw(0, 3)) return linear_draw(draw(-8, 8), 12);
    struct linear offset = {.constant = draw(0, 3) ? 0 : draw(-2, 2) * size};
    int64_t stride = size;
    for (int i = 0, first = (int)draw(0, AXES - 1); i < AXES; i++) {
        int axis = (first + i) % AXES;
        offset.factors[axis] = draw(0, 7) ? stride : -stride;
        stride *= counts[axis] + (draw(0, 5) ? 0 : draw(-1, 1));
    }
    return offset;
}

static void draw_side(struct side *side, struct linear offset, int64_t size) {
    side->offset = offset;
    region_draw(&side->region, &grid, 2);
    side->access = (struct access){.claim = {linear_form(&grid, offset), size}, .path = side->region.path};
}

static bool are_paired(const struct pair *pair, struct point p, struct point q) {
    if (p.at[GROUP] != q.at[GROUP]) return pair->pairing != PAIR_IN_ONE_GROUP;
    if (pair->pairing == PAIR_ACROSS_GROUPS || (pair->phase && p.at[ROUND] != q.at[ROUND])) return false;
    return p.at[LOCAL_X] != q.at[LOCAL_X] || p.at[LOCAL_Y] != q.at[LOCAL_Y];
}

static bool do_meet(const struct pair *pair, const struct side *a, const struct side *b) {
    for (int j = 0; j < grid.point_count; j++) {
        wide start = linear_value(b->offset, grid.points[j]) - pair->distance;
        for (int i = 0; i < grid.point_count && b->region.holds[j]; i++) {
            if (!a->region.holds[i] || !are_paired(pair, grid.points[i], grid.points[j])) continue;
            wide gap = linear_value(a->offset, grid.points[i]) - start;
            if (gap > -a->access.claim.size && gap < b->access.claim.size) return true;
        }
    }
    return false;
}

static void try_pair(void *data) {
    static const int64_t sizes[] = {1, 2, 4, 4, 4, 12};
    static const enum pairing pairings[] = {PAIR_ANY, PAIR_IN_ONE_GROUP, PAIR_ACROSS_GROUPS};
    struct tally *tally = data;
    const int counts[AXES] = {4, (int)draw(1, 2), (int)draw(1, 3), (int)draw(2, 3)};
    grid_start(&grid, &trace.work, counts);
    trace.local_ids[0] = grid.axes[LOCAL_X];
    trace.local_ids[1] = grid.axes[LOCAL_Y];
    trace.group_ids[0] = grid.axes[GROUP];

    /* With a barrier in the loop, a phase inside a round is in the same round for all of a group. */
    static struct phase head, inside;
    static struct rounds rounds = {.head = {&head, &head}};
    grid.axes[ROUND].terms[0].symbol->rounds = &rounds;

    struct side a, b;
    int64_t size = ANY_OF(sizes);
    draw_side(&a, draw_offset(counts, size), size);
    draw_side(&b, draw(0, 2) ? a.offset : draw_offset(counts, size), draw(0, 3) ? size : ANY_OF(sizes));
    if (!draw(0, 3)) b = a;
    if (!draw(0, 3)) symbol_split(&trace.work, grid.axes[LOCAL_X].terms[0].symbol, 2);
    struct pair pair = {.a = &a.access, .b = &b.access, .pairing = ANY_OF(pairings)};
    if (!draw(0, 3)) pair.distance = draw(-8, 8);
    if (pair.pairing == PAIR_IN_ONE_GROUP && draw(0, 1)) pair.phase = &inside;

    bool may = may_overlap(&trace, &pair), does = do_meet(&pair, &a, &b);
    EXPECT(may || !does);
    tally->pair += does;
    tally->apart += !does;
    tally->proved_apart += !may;
}

int main(void) {
    struct tally tally = {0};
    run_trials("pairs of accesses", 20000, &trace.work, try_pair, &tally);
    printf("%d pairs meet; of %d that do not, %d are proved apart\n", tally.pair, tally.apart, tally.proved_apart);
    CHECK(tally.pair > tally.apart / 4);
    CHECK(tally.proved_apart > tally.apart - tally.apart / 10);
    return 0;
}
