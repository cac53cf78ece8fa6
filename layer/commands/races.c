#include "layer/commands/races.h"

#include "common/options.h"
#include "layer/commands/doubts.h"

enum { SUSPECTS_KEPT = 256 };

struct clash {
    struct command *commands[2]; /* the later one first */
    const struct use *uses[2];
    struct range bytes; /* empty if it is only in doubt */
};

/* Clashes that the host may yet put in order, by waiting for one side before it sets a user event for the other. */
static struct lock lock = LOCK(LOCK_SUSPECTS);
static struct clash suspects[SUSPECTS_KEPT];
static atomic_size_t suspect_count;

static bool find_clash(struct command *later, struct command *earlier, struct clash *clash) {
    if (later->is_mapping && earlier->is_mapping) return false;
    bool is_in_doubt = false;
    for (const struct use *a = later->uses; a < later->uses + later->use_count; a++) {
        for (const struct use *b = earlier->uses; b < earlier->uses + earlier->use_count; b++) {
            if (!command_may_clash(a, earlier, b)) continue;
            command_list_bytes(later);
            command_list_bytes(earlier);
            struct range shared;
            bool meet = ranges_meet(&a->bytes, &b->bytes, &shared);
            if (!meet && !a->is_vague && !b->is_vague) continue;
            *clash = (struct clash){{later, earlier}, {a, b}, meet ? shared : (struct range){0}};
            if (meet) return true;
            is_in_doubt = true;
        }
    }
    return is_in_doubt;
}

static void report_clash(const struct clash *clash) {
    if (clash->bytes.end) command_report_race(clash->commands, clash->uses, clash->bytes, MISUSE_UNORDERED);
    else doubts_add(clash->commands[0], clash->commands[1], MISUSE_UNORDERED);
}

static void release_clash(const struct clash *clash) {
    record_release(clash->commands[0]);
    record_release(clash->commands[1]);
}

/* Takes over the clash's references. */
static void suspect(const struct clash *clash) {
    lock_take(&lock);
    bool has_room = suspect_count < SUSPECTS_KEPT;
    if (has_room) suspects[suspect_count++] = *clash;
    lock_drop(&lock);
    if (!has_room) release_clash(clash);
}

/* Likewise. A command that was gated and is free now has been let go without the other's having been seen to end. */
static void judge(const struct clash *clash) {
    enum progress first = order_progress(clash->commands[0]->ordered.ticket);
    enum progress second = order_progress(clash->commands[1]->ordered.ticket);
    bool is_open = first <= PROGRESS_FREE && second <= PROGRESS_FREE;
    if (is_open && (first == PROGRESS_GATED || second == PROGRESS_GATED)) {
        suspect(clash);
        return;
    }
    if (is_open && order_progress(clash->commands[0]->ordered.ticket) == PROGRESS_FREE) report_clash(clash);
    release_clash(clash);
}

void races_check(struct command *command, struct standing *standing) {
    for (size_t i = 0; i < standing->rival_count; i++) {
        struct clash clash;
        bool clashes = find_clash(command, standing->rivals[i], &clash);
        if (clashes && standing->any_gate) {
            record_retain(command);
            judge(&clash);
            continue;
        }
        if (clashes) report_clash(&clash);
        record_release(standing->rivals[i]);
    }
    free(standing->rivals);
    if (standing->has_lost_rival && options()->checks & KIND_BIT(KIND_COMMAND_RACE))
        report_unchecked(command->launch.kernel ? command->launch.kernel->name : command->call,
                         KIND_BIT(KIND_COMMAND_RACE),
                         "too many different commands are pending on another queue to compare it with them all");
}

static void take_suspects(void (*take)(const struct clash *clash)) {
    if (!suspect_count) return;
    struct clash taken[SUSPECTS_KEPT];
    lock_take(&lock);
    size_t count = atomic_exchange(&suspect_count, 0);
    memcpy(taken, suspects, count * sizeof *taken);
    lock_drop(&lock);
    for (size_t i = 0; i < count; i++) take(&taken[i]);
}

void races_review(void) { take_suspects(judge); }
void races_forget(void) { take_suspects(release_clash); }
