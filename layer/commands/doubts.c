#include "layer/commands/doubts.h"

#include <utlist.h>

enum { DOUBTS_KEPT = 1024 };

struct doubt {
    struct doubt *next;
    struct command *commands[2]; /* the later one first */
    enum misuse misuse;
};

static struct lock lock = LOCK(LOCK_DOUBTS);
static struct doubt *doubts;
static atomic_size_t doubt_count;

/* The bytes that a use surely has, and those that it may have. */
struct reach {
    struct ranges sure, possible;
    bool is_noted;
};

static struct reach reach_of(const struct command *command, const struct use *use) {
    const struct touches *touches = command->launch.touches;
    struct reach reach = {.is_noted =
                              touches && touches->state == TOUCHES_KNOWN && touches->arguments[use->arg].is_noted};
    for (size_t i = 0; i < use->bytes.count; i++) {
        ranges_add(&reach.sure, use->bytes.at[i]);
        ranges_add(&reach.possible, use->bytes.at[i]);
    }
    struct range span = touches && reach.is_noted ? touches->arguments[use->arg].spans[use->writes] : use->hull;
    if (!use->is_vague || span.begin >= span.end) return reach;
    ranges_add(&reach.possible, span);
    if (reach.is_noted) ranges_add(&reach.sure, (struct range){span.begin, span.begin + 1});
    if (reach.is_noted) ranges_add(&reach.sure, (struct range){span.end - 1, span.end});
    return reach;
}

enum verdict { VERDICT_APART, VERDICT_OPEN, VERDICT_RACE };

static enum verdict compare(const struct doubt *doubt, const struct use *const uses[2], struct range *bytes) {
    struct reach a = reach_of(doubt->commands[0], uses[0]), b = reach_of(doubt->commands[1], uses[1]);
    enum verdict verdict = ranges_meet(&a.possible, &b.possible, bytes) ? VERDICT_OPEN : VERDICT_APART;
    if (ranges_meet(&a.sure, &b.sure, bytes)) verdict = VERDICT_RACE;
    ranges_clear(&a.sure), ranges_clear(&a.possible), ranges_clear(&b.sure), ranges_clear(&b.possible);
    return verdict;
}

static void settle(const struct doubt *doubt) {
    struct command *later = doubt->commands[0], *earlier = doubt->commands[1];
    const struct use *open[2] = {NULL, NULL};
    for (const struct use *a = later->uses; a < later->uses + later->use_count; a++) {
        for (const struct use *b = earlier->uses; b < earlier->uses + earlier->use_count; b++) {
            const struct use *uses[] = {a, b};
            struct range bytes;
            enum verdict verdict = command_may_clash(a, earlier, b) ? compare(doubt, uses, &bytes) : VERDICT_APART;
            if (verdict == VERDICT_OPEN) memcpy(open, uses, sizeof open);
            if (verdict != VERDICT_RACE) continue;
            command_report_race(doubt->commands, uses, bytes, doubt->misuse);
            return;
        }
    }
    for (size_t i = 0; open[0] && i < 2; i++) command_admit_doubt(doubt->commands[i], open[i]);
}

static bool is_awaited(const struct doubt *doubt) {
    for (size_t i = 0; i < 2; i++) {
        const struct touches *touches = doubt->commands[i]->launch.touches;
        if (touches && touches->state == TOUCHES_AWAITED) return true;
    }
    return false;
}

void doubts_add(struct command *later, struct command *earlier, enum misuse misuse) {
    struct doubt wanted = {NULL, {later, earlier}, misuse};
    struct doubt *doubt = is_awaited(&wanted) && doubt_count < DOUBTS_KEPT ? malloc(sizeof *doubt) : NULL;
    if (!doubt) {
        settle(&wanted);
        return;
    }
    *doubt = (struct doubt){NULL, {record_retain(later), record_retain(earlier)}, misuse};
    lock_take(&lock);
    LL_PREPEND(doubts, doubt);
    doubt_count++;
    lock_drop(&lock);
}

static void review(bool is_last_chance) {
    if (!doubt_count) return;
    struct doubt *due = NULL;
    lock_take(&lock);
    for (struct doubt **link = &doubts, *each = *link; each; each = *link) {
        if (is_awaited(each) && !is_last_chance) {
            link = &each->next;
            continue;
        }
        *link = each->next;
        LL_PREPEND(due, each);
        doubt_count--;
    }
    lock_drop(&lock);
    for (struct doubt *next = NULL; due; due = next) {
        next = due->next;
        settle(due);
        record_release(due->commands[0]);
        record_release(due->commands[1]);
        free(due);
    }
}

void doubts_review(void) { review(false); }

/* A child of fork has no commands. */
static void disown(void) {
    lock_init(&lock, LOCK_DOUBTS);
    doubt_count = 0;
}

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, disown); }
__attribute__((destructor(200))) static void finish(void) { review(true); }
