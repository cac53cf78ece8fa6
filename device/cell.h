/* The race cell: one 64-bit word for each location, and the rule that moves it on. Compiled as C and as OpenCL C.
 * docs/architecture.md explains the states; tests/cell/ checks them against the definition of a race. */
#ifndef CLSAN_CELL_H
#define CLSAN_CELL_H

#ifndef CLSAN_ON_DEVICE
#include "device/layout.h"

#include <stdbool.h>

/* A twin is built to leave out the parts that its kernel never needs. */
enum { CLSAN_KEPT = 0xff, CLSAN_TIME = 1 };
#endif

/* Kinds of access, and sets of them. An atomic load clashes only with a plain write. */
enum { CLSAN_READ = 1, CLSAN_ATOMIC = 2, CLSAN_ATOMIC_LOAD = 4, CLSAN_WRITE = 7 };
/* The smallest set of work-items that holds all who made the accesses in `now`. */
enum { CLSAN_ITEM, CLSAN_SUB_GROUP, CLSAN_GROUP, CLSAN_GRID };
/* Tags from 1 to CLSAN_TAGS tell launches apart, so that the shadow is seldom cleared. */
enum { CLSAN_TAGS = 6, CLSAN_TAG_MASK = 7, CLSAN_FIXED_BITS = 9 };

/* A layout has a byte for the width of each of these. A field of width 0 is left out. */
enum {
    CLSAN_SITE_BITS,
    CLSAN_VALUE_BITS,
    CLSAN_TIME_BITS,
    CLSAN_ITEM_BITS,
    CLSAN_PEER_BITS,
    CLSAN_PAST_SITE_BITS,
    CLSAN_PARTS
};
/* The byte CLSAN_PARTS says which of these are kept. They take 4, 4, 3 and 2 bits. */
enum { CLSAN_KEEPS_PAST = 1, CLSAN_KEEPS_LOOSE = 2, CLSAN_KEEPS_NEAR = 4, CLSAN_KEEPS_WATCHERS = 8 };

struct clsan_state {
    uint tag, now, scope;
    uint mixed, value;     /* unless mixed, all of `now` are plain stores of a value with this hash */
    uint site, time;       /* of one access in `now`, a write if there is one, */
    ulong item;            /* and who made it */
    uint peer;             /* the site of an access from elsewhere in the scope */
    uint past, mixed_past; /* the group's accesses before its last barrier */
    uint past_site;
    uint loose, loose_shared; /* those of them that no barrier has fenced, and whether others than `item` made any */
    uint near;                /* the sub-group's accesses before its last barrier */
    uint watchers; /* the scope of others' atomic loads, which `scope` leaves out as only a write minds them */
};

/* One access. Times only grow, and the three marks are when the last barrier of each sort was passed. */
struct clsan_visit {
    ulong item, group_first;
    uint group_size, sub_group_first, sub_group_size; /* sub_group_first counts from group_first */
    uint time, barrier_time, fenced_time, sub_group_time;
    uint kind, site, mixed, value;
};

static inline uint clsan_width(ulong layout, uint field) {
    bool is_left_out =
        field == CLSAN_PAST_SITE_BITS ? !(CLSAN_KEPT & CLSAN_KEEPS_PAST) : field == CLSAN_TIME_BITS && !CLSAN_TIME;
    return is_left_out ? 0 : (uint)(layout >> 8 * field) & 0xff;
}

static inline ulong clsan_take(ulong *cell, uint bits) {
    ulong field = *cell & (((ulong)1 << bits) - 1);
    *cell >>= bits;
    return field;
}

static inline ulong clsan_put(ulong cell, uint bits, ulong field) {
    return cell << bits | (field & (((ulong)1 << bits) - 1));
}

static inline struct clsan_state clsan_unpack(ulong layout, ulong cell) {
    uint parts = clsan_width(layout, CLSAN_PARTS) & CLSAN_KEPT, past = parts & 1, loose = parts >> 1 & 1,
         near = parts >> 2 & 1;
    struct clsan_state state;
    state.tag = (uint)clsan_take(&cell, 3);
    state.now = (uint)clsan_take(&cell, 3);
    state.scope = (uint)clsan_take(&cell, 2);
    state.mixed = (uint)clsan_take(&cell, 1);
    state.site = (uint)clsan_take(&cell, clsan_width(layout, CLSAN_SITE_BITS));
    state.value = (uint)clsan_take(&cell, clsan_width(layout, CLSAN_VALUE_BITS));
    state.time = (uint)clsan_take(&cell, clsan_width(layout, CLSAN_TIME_BITS));
    state.item = clsan_take(&cell, clsan_width(layout, CLSAN_ITEM_BITS));
    state.peer = (uint)clsan_take(&cell, clsan_width(layout, CLSAN_PEER_BITS));
    state.past_site = (uint)clsan_take(&cell, clsan_width(layout, CLSAN_PAST_SITE_BITS));
    state.past = (uint)clsan_take(&cell, 3 * past);
    state.mixed_past = (uint)clsan_take(&cell, past);
    state.loose = (uint)clsan_take(&cell, 3 * loose);
    state.loose_shared = (uint)clsan_take(&cell, loose);
    state.near = (uint)clsan_take(&cell, 3 * near);
    state.watchers = (uint)clsan_take(&cell, 2 * (parts >> 3));
    return state;
}

static inline ulong clsan_pack(ulong layout, const struct clsan_state *state) {
    uint parts = clsan_width(layout, CLSAN_PARTS) & CLSAN_KEPT, past = parts & 1, loose = parts >> 1 & 1,
         near = parts >> 2 & 1;
    ulong cell = clsan_put(clsan_put(0, 2 * (parts >> 3), state->watchers), 3 * near, state->near);
    cell = clsan_put(clsan_put(cell, loose, state->loose_shared), 3 * loose, state->loose);
    cell = clsan_put(clsan_put(cell, past, state->mixed_past), 3 * past, state->past);
    cell = clsan_put(cell, clsan_width(layout, CLSAN_PAST_SITE_BITS), state->past_site);
    cell = clsan_put(cell, clsan_width(layout, CLSAN_PEER_BITS), state->peer);
    cell = clsan_put(cell, clsan_width(layout, CLSAN_ITEM_BITS), state->item);
    cell = clsan_put(cell, clsan_width(layout, CLSAN_TIME_BITS), state->time);
    cell = clsan_put(cell, clsan_width(layout, CLSAN_VALUE_BITS), state->value);
    cell = clsan_put(cell, clsan_width(layout, CLSAN_SITE_BITS), state->site);
    return cell << CLSAN_FIXED_BITS | state->mixed << 8 | state->scope << 6 | state->now << 3 | state->tag;
}

/* The word of a location's first access. The visit's fields must fit their widths. */
static inline ulong clsan_first_word(ulong layout, uint tag, const struct clsan_visit *visit) {
    ulong cell = visit->item << clsan_width(layout, CLSAN_TIME_BITS) | visit->time;
    cell = cell << clsan_width(layout, CLSAN_VALUE_BITS) | visit->value;
    cell = cell << clsan_width(layout, CLSAN_SITE_BITS) | visit->site;
    return cell << CLSAN_FIXED_BITS | visit->mixed << 8 | visit->kind << 3 | tag;
}

static inline struct clsan_cell_masks clsan_masks_of(ulong layout) {
    ulong time =
        (ulong)1 << (CLSAN_FIXED_BITS + clsan_width(layout, CLSAN_SITE_BITS) + clsan_width(layout, CLSAN_VALUE_BITS));
    ulong item = time << clsan_width(layout, CLSAN_TIME_BITS), peer = item << clsan_width(layout, CLSAN_ITEM_BITS);
    ulong history = peer << clsan_width(layout, CLSAN_PEER_BITS);
    struct clsan_cell_masks masks = {item - time, peer - item, -history, history == peer ? 0 : peer};
    return masks;
}

static inline uint clsan_join(uint a, uint b) {
    return (a | b) == CLSAN_WRITE && a != CLSAN_WRITE && b != CLSAN_WRITE ? CLSAN_READ | CLSAN_ATOMIC : a | b;
}

static inline bool clsan_clash(uint kind, uint set) {
    return set && (kind == CLSAN_WRITE || set == CLSAN_WRITE || (kind != CLSAN_ATOMIC_LOAD && ((kind | set) & 3) == 3));
}

static inline bool clsan_in_group(const struct clsan_state *state, const struct clsan_visit *visit) {
    return state->item - visit->group_first < visit->group_size;
}

static inline bool clsan_in_sub_group(const struct clsan_state *state, const struct clsan_visit *visit) {
    return state->item - visit->group_first - visit->sub_group_first < visit->sub_group_size;
}

static inline bool clsan_differs(const struct clsan_state *state, const struct clsan_visit *visit) {
    return state->mixed || visit->mixed || state->value != visit->value;
}

static inline void clsan_name(struct clsan_state *state, const struct clsan_visit *visit) {
    state->loose_shared |= state->loose && state->item != visit->item;
    state->site = visit->site;
    state->item = visit->item;
    state->time = visit->time;
}

/* Adds the access to `now`. `is_stranger` says that it comes from outside the part of `scope` that `item` is in. */
static inline void clsan_gain(struct clsan_state *state, const struct clsan_visit *visit, uint scope,
                              bool is_stranger) {
    uint now = clsan_join(state->now, visit->kind);
    if (now == CLSAN_WRITE && state->now != CLSAN_WRITE) {
        if (is_stranger) state->peer = state->site;
        clsan_name(state, visit);
    } else if (is_stranger ? scope > state->scope || now != state->now || visit->kind == CLSAN_WRITE
                           : scope == CLSAN_ITEM && now != state->now) {
        state->peer = visit->site;
    }
    /* A later read must not hide that the write was released. */
    if (scope == CLSAN_ITEM && (visit->kind == CLSAN_WRITE || now != CLSAN_WRITE)) state->time = visit->time;
    state->mixed = clsan_differs(state, visit);
    state->now = now;
    state->scope = scope;
}

/* Starts `now` afresh, after a barrier has ordered what was in it. */
static inline void clsan_restart(struct clsan_state *state, const struct clsan_visit *visit) {
    state->mixed_past |= clsan_differs(state, visit);
    clsan_name(state, visit);
    state->now = visit->kind;
    state->scope = CLSAN_ITEM;
    state->mixed = visit->mixed;
    state->value = visit->value;
    state->peer = 0;
}

/* Makes the watchers part of `now`. */
static inline void clsan_count_watchers(struct clsan_state *state) {
    if (state->watchers > state->scope) state->scope = state->watchers;
    state->watchers = CLSAN_ITEM;
}

static inline void clsan_pass_barrier(struct clsan_state *state, const struct clsan_visit *visit) {
    if (state->watchers != CLSAN_GRID) clsan_count_watchers(state);
    uint before = clsan_join(state->now, state->near);
    bool is_fenced = state->time < visit->fenced_time;
    bool opens_loose = !is_fenced && !state->loose;
    if (state->now && (state->now == CLSAN_WRITE || opens_loose || (!state->near && state->past != CLSAN_WRITE)))
        state->past_site = state->site;
    state->past = clsan_join(state->past, before);
    state->loose = is_fenced ? 0 : clsan_join(state->loose, before);
    state->loose_shared = state->loose && (state->loose_shared || state->scope != CLSAN_ITEM || state->near);
    state->near = 0;
    clsan_restart(state, visit);
}

static inline enum clsan_fault clsan_judge(const struct clsan_state *state, const struct clsan_visit *visit, uint set) {
    if (!clsan_clash(visit->kind, set)) return CLSAN_FAULT_NONE;
    bool spans_barrier = state->scope == CLSAN_GRID || !clsan_in_group(state, visit) || state->near;
    return clsan_differs(state, visit) || (spans_barrier && state->mixed_past) ? CLSAN_FAULT_RACE
                                                                               : CLSAN_FAULT_SAME_VALUE;
}

/* Whether a barrier of the group's, or of a sub-group that holds all of `now`, lies between `now` and the visit. */
static inline bool clsan_barrier_between(const struct clsan_state *state, const struct clsan_visit *visit) {
    return state->time < visit->barrier_time;
}

static inline bool clsan_sub_group_barrier_between(const struct clsan_state *state, const struct clsan_visit *visit) {
    return clsan_in_sub_group(state, visit) && state->scope <= CLSAN_SUB_GROUP && state->time < visit->sub_group_time;
}

/* Whether the visit is unordered with another work-item's accesses, and one side is all atomic loads, and neither has a
 * plain write. */
static inline bool clsan_only_watches(const struct clsan_state *state, const struct clsan_visit *visit) {
    bool in_group = clsan_in_group(state, visit);
    bool is_ordered = clsan_barrier_between(state, visit) || clsan_sub_group_barrier_between(state, visit);
    if (state->scope == CLSAN_GRID || state->item == visit->item || (in_group && is_ordered)) return false;
    uint earlier = in_group ? clsan_join(state->now, clsan_in_sub_group(state, visit) ? 0 : state->near)
                            : clsan_join(clsan_join(state->now, state->near), state->past);
    if (earlier == CLSAN_WRITE || state->loose == CLSAN_WRITE) return false;
    return visit->kind == CLSAN_ATOMIC_LOAD || earlier == CLSAN_ATOMIC_LOAD;
}

/* Notes the side that is all atomic loads as watchers. If that is the earlier one, the visit takes over the cell. */
static inline void clsan_watch(struct clsan_state *state, const struct clsan_visit *visit) {
    bool in_group = clsan_in_group(state, visit);
    uint scope = !in_group ? CLSAN_GRID : clsan_in_sub_group(state, visit) ? CLSAN_SUB_GROUP : CLSAN_GROUP;
    if (scope > state->watchers) {
        state->watchers = scope;
        if (state->scope == CLSAN_ITEM) state->peer = visit->kind == CLSAN_ATOMIC_LOAD ? visit->site : state->site;
    }
    if (visit->kind == CLSAN_ATOMIC_LOAD) return;
    if (!in_group) state->past = state->loose = state->near = 0;
    state->scope = CLSAN_ITEM;
    clsan_name(state, visit);
}

/* No barrier orders anything between groups. */
static inline enum clsan_fault clsan_step_across_groups(struct clsan_state *state, const struct clsan_visit *visit) {
    enum clsan_fault fault = clsan_judge(state, visit, clsan_join(clsan_join(state->now, state->near), state->past));
    clsan_gain(state, visit, CLSAN_GRID, !clsan_in_group(state, visit));
    return fault;
}

static inline void clsan_leave_sub_group_barrier(struct clsan_state *state, const struct clsan_visit *visit) {
    if (state->now == CLSAN_WRITE || state->near != CLSAN_WRITE) state->past_site = state->site;
    state->near = clsan_join(state->near, state->now);
    if (state->watchers == CLSAN_SUB_GROUP) state->watchers = CLSAN_ITEM;
    clsan_restart(state, visit);
}

static inline enum clsan_fault clsan_step_unordered(struct clsan_state *state, const struct clsan_visit *visit) {
    uint scope = clsan_in_sub_group(state, visit) && state->scope != CLSAN_GROUP ? CLSAN_SUB_GROUP : CLSAN_GROUP;
    enum clsan_fault fault =
        clsan_judge(state, visit, scope == CLSAN_GROUP ? clsan_join(state->now, state->near) : state->now);
    clsan_gain(state, visit, scope, state->item != visit->item);
    return fault;
}

static inline enum clsan_fault clsan_step_in_group(struct clsan_state *state, const struct clsan_visit *visit) {
    enum clsan_fault fault = CLSAN_FAULT_NONE;
    /* A sub-group's own barriers may have fenced what the group's did not. */
    bool is_fenced = clsan_in_sub_group(state, visit) && visit->sub_group_time > visit->fenced_time;
    if ((CLSAN_KEPT & CLSAN_KEEPS_PAST) && (clsan_barrier_between(state, visit) || !state->now))
        clsan_pass_barrier(state, visit);
    else if (clsan_sub_group_barrier_between(state, visit)) clsan_leave_sub_group_barrier(state, visit);
    else if (state->scope == CLSAN_ITEM && state->item == visit->item) clsan_gain(state, visit, CLSAN_ITEM, false);
    else fault = clsan_step_unordered(state, visit);
    bool is_loose = (state->loose_shared || state->item != visit->item) && !is_fenced;
    return !fault && is_loose && clsan_clash(visit->kind, state->loose) ? CLSAN_FAULT_MISSING_FENCE : fault;
}

/* Moves a cell of this launch on by one access, and says whether that races with an earlier one. */
static inline enum clsan_fault clsan_step(struct clsan_state *state, const struct clsan_visit *visit) {
    if (visit->kind == CLSAN_WRITE) clsan_count_watchers(state);
    else if ((CLSAN_KEPT & CLSAN_KEEPS_WATCHERS) && clsan_only_watches(state, visit)) {
        clsan_watch(state, visit);
        if (visit->kind == CLSAN_ATOMIC_LOAD) return CLSAN_FAULT_NONE;
    }
    bool is_in_one_group = state->scope != CLSAN_GRID && clsan_in_group(state, visit);
    return is_in_one_group ? clsan_step_in_group(state, visit) : clsan_step_across_groups(state, visit);
}

/* The steps that correct kernels take most, on the packed word. Each gives the word that clsan_step would, with no
 * fault, or 0 if it cannot tell. `first` is the visit's clsan_first_word. */
enum { CLSAN_NOW_PLACE = 3, CLSAN_SCOPE_PLACE = 6, CLSAN_MIXED = 1 << 8 };

/* The cell has only this work-item's accesses, of this time, and not of the visit's kind alone unless that is a write.
 */
static inline ulong clsan_quick_step_alone(ulong layout, ulong cell, ulong first, uint kind) {
    uint site = ((1U << clsan_width(layout, CLSAN_SITE_BITS)) - 1) << CLSAN_FIXED_BITS;
    if (((uint)cell >> CLSAN_NOW_PLACE & CLSAN_WRITE) == CLSAN_WRITE)
        return (cell | first) & CLSAN_MIXED ? cell | CLSAN_MIXED : 0;
    return kind == CLSAN_WRITE ? (cell ^ ((cell ^ first) & site)) | CLSAN_WRITE << CLSAN_NOW_PLACE : 0;
}

/* `is_local` says that only one group comes to the cell, and `forgets` that its layout also has none of the parts. */
static inline ulong clsan_quick_step(ulong layout, struct clsan_cell_masks masks, ulong cell, ulong first,
                                     const struct clsan_visit *visit, bool is_local, bool forgets) {
    ulong change = cell ^ first;
    if (!change || (change & CLSAN_TAG_MASK) || (forgets && (change & masks.time))) return first;
    if (visit->kind == CLSAN_ATOMIC_LOAD || (!forgets && (cell & masks.history))) return 0;
    uint scope = (uint)cell >> CLSAN_SCOPE_PLACE & CLSAN_GRID;
    bool is_alike = visit->kind != CLSAN_WRITE && !(change & CLSAN_WRITE << CLSAN_NOW_PLACE);
    if (!is_local && is_alike && scope == CLSAN_GRID) return cell;
    if (CLSAN_TIME && (change & masks.time)) return 0;
    if (scope == CLSAN_ITEM && !(change & masks.item))
        return is_alike ? cell : clsan_quick_step_alone(layout, cell, first, visit->kind);
    if (!is_local || !is_alike || visit->sub_group_size) return 0;
    return scope == CLSAN_ITEM ? cell | CLSAN_GROUP << CLSAN_SCOPE_PLACE | visit->site * masks.peer_unit : cell;
}

#endif
