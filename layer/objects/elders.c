#include "layer/objects/elders.h"

#include <utlist.h>

enum { PROBES = 8 };

struct elder {
    struct ordered *command; /* NULL in a place that is empty */
    const struct queue *queue;
    uint64_t likeness;
    unsigned track;
};

/* Sums up commands, so that most need no search. */
struct summary {
    ticket newest;
    struct usage usage;
};

static struct elder elders[ELDERS_KEPT];
static size_t elder_count;
static ticket seen_ended[ORDER_TRACKS];
static struct summary kept[ORDER_TRACKS], lost[ORDER_TRACKS];

static void sum_up(struct summary *summary, const struct ordered *command) {
    summary->newest = command->ticket;
    usage_add(&summary->usage, &command->usage);
}

static bool may_clash(const struct summary *summary, ticket followed, const struct usage *usage) {
    return summary->newest > followed && usage_may_clash(&summary->usage, usage);
}

static void drop(struct elder *elder, struct ordered **dropped) {
    LL_PREPEND2(*dropped, elder->command, next_dropped);
    elder->command = NULL;
    elder_count--;
}

/* Whatever races with a command races with its later like too, so a loop needs only one place for each of its calls. */
void elders_add(struct ordered *command, const struct queue *queue, unsigned track, struct ordered **dropped) {
    struct elder *place = NULL;
    for (size_t i = 0; i < PROBES; i++) {
        struct elder *elder = &elders[(command->likeness + track + i) % ELDERS_KEPT];
        if (elder->likeness == command->likeness && elder->command && elder->queue == queue) drop(elder, dropped);
        if (!elder->command && !place) place = elder;
    }
    sum_up(place ? &kept[track] : &lost[track], command);
    if (place) *place = (struct elder){command, queue, command->likeness, track};
    else LL_PREPEND2(*dropped, command, next_dropped);
    elder_count += place != NULL;
}

void standing_add_rival(struct standing *standing, struct ordered *rival) {
    if (!standing->rivals) standing->rivals = malloc((ORDER_WINDOW + ELDERS_KEPT) * sizeof(void *));
    if (standing->rivals) standing->rivals[standing->rival_count++] = record_retain(rival);
    rival->has_met_rival = true;
}

void elders_find_rivals(const struct tickets *past, const struct usage *usage, struct standing *standing) {
    if (!elder_count) return;
    bool is_worth_a_search = false;
    ticket followed[ORDER_TRACKS];
    for (size_t track = 0; track < ORDER_TRACKS; track++) {
        followed[track] = past->tracks[track] > seen_ended[track] ? past->tracks[track] : seen_ended[track];
        is_worth_a_search |= may_clash(&kept[track], followed[track], usage);
        standing->has_lost_rival |= may_clash(&lost[track], followed[track], usage);
    }
    for (const struct elder *elder = elders; is_worth_a_search && elder < elders + ELDERS_KEPT; elder++) {
        struct ordered *rival = elder->command;
        if (rival && rival->ticket > followed[elder->track] && usage_may_clash(&rival->usage, usage))
            standing_add_rival(standing, rival);
    }
}

/* A track's elders are let go of together, once the newest of them has ended. */
void elders_end(const struct tickets *ended, struct ordered **dropped) {
    unsigned done = 0;
    for (unsigned track = 0; track < ORDER_TRACKS; track++) {
        if (ended->tracks[track] > seen_ended[track]) seen_ended[track] = ended->tracks[track];
        if (lost[track].newest && lost[track].newest <= ended->tracks[track]) lost[track] = (struct summary){0};
        if (!kept[track].newest || kept[track].newest > ended->tracks[track]) continue;
        kept[track] = (struct summary){0};
        done |= 1U << track;
    }
    for (struct elder *elder = elders; done && elder < elders + ELDERS_KEPT; elder++)
        if (elder->command && done >> elder->track & 1) drop(elder, dropped);
}

void elders_forget(const struct queue *queue, struct ordered **dropped) {
    memset(lost, 0, sizeof lost);
    for (struct elder *elder = elders; elder_count && elder < elders + ELDERS_KEPT; elder++)
        if (elder->command && (!queue || elder->queue == queue)) drop(elder, dropped);
}
