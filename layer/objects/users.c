#include "layer/objects/users.h"

enum { SPACES = 64 };

static uint64_t users[SPACES][ORDER_WORDS], writers[SPACES][ORDER_WORDS];

/* The host's memory has no numbers, but each queue tends to keep to its own part. The tickets of the window lie in two
 * laps, and each has a sum. */
static struct host_users {
    uint64_t bits[ORDER_WORDS];
    ticket lap;
    struct usage sums[2];
} tracks[ORDER_TRACKS];

/* A command is added once and removed once, so both are the same. */
static void toggle(ticket command, unsigned track, const struct usage *usage) {
    size_t word = command / 64 % ORDER_WORDS;
    uint64_t bit = (uint64_t)1 << command % 64;
    for (uint64_t rest = usage->used_spaces; rest; rest &= rest - 1) users[__builtin_ctzll(rest)][word] ^= bit;
    for (uint64_t rest = usage->written_spaces; rest; rest &= rest - 1) writers[__builtin_ctzll(rest)][word] ^= bit;
    if (usage->host_used.end) tracks[track].bits[word] ^= bit;
}

void users_add(ticket command, unsigned track, const struct usage *usage) {
    toggle(command, track, usage);
    if (!usage->host_used.end) return;
    struct host_users *own = &tracks[track];
    if (own->lap != command / ORDER_WINDOW) {
        own->lap = command / ORDER_WINDOW;
        own->sums[1] = own->sums[0];
        own->sums[0] = (struct usage){0};
    }
    usage_add(&own->sums[0], &(struct usage){.host_used = usage->host_used, .host_written = usage->host_written});
}

void users_remove(ticket command, unsigned track, const struct usage *usage) { toggle(command, track, usage); }

static void take_in(uint64_t *restrict all, const uint64_t *restrict more) {
    for (size_t i = 0; i < ORDER_WORDS; i++) all[i] |= more[i];
}

bool users_narrow(uint64_t bits[ORDER_WORDS], const struct usage *usage) {
    uint64_t all[ORDER_WORDS] = {0}, any = 0;
    for (uint64_t rest = usage->used_spaces | usage->written_spaces; rest; rest &= rest - 1)
        take_in(all, (usage->written_spaces & rest & -rest ? users : writers)[__builtin_ctzll(rest)]);
    for (const struct host_users *each = tracks; usage->host_used.end && each < tracks + ORDER_TRACKS; each++)
        if (usage_may_clash(usage, &each->sums[0]) || usage_may_clash(usage, &each->sums[1])) take_in(all, each->bits);
    for (size_t i = 0; i < ORDER_WORDS; i++) any |= bits[i] &= all[i];
    return any != 0;
}
