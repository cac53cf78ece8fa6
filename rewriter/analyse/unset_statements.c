/* Runs loops, switches, jumps and definitions for the proof in unset_proof.c. */
#include "rewriter/analyse/unset_run.h"

#include <string.h>

enum { MOST_IDLE_ROUNDS = 4, MOST_ROUNDS = 1 << 12 };

static void forget_changed(struct run *run, const struct node *node) {
    for (int i = 0; i < node->count; i++) forget_changed(run, node->kids[i]);
    struct known *held =
        node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE ? known_value_of(run, node->kids[0]->variable) : NULL;
    if (held) *held = known_nothing();
}

/* A round is idle if it touches nothing, from before it, that is still to be set. Unrolling then gains nothing. */
void run_loop(struct run *run, struct node *loop) {
    struct frame *frame = run->frame;
    if (loop->init) run_node(run, loop->init);
    struct state *outer_broke = state_taken(&frame->broke), *outer_continued = state_taken(&frame->continued);
    for (int round = 0, idle = 0; run->now; round++) {
        long outer_eldest = run->eldest, start = run->spent;
        run->eldest = LONG_MAX;
        bool is_last = frame->broke || idle >= MOST_IDLE_ROUNDS || round >= MOST_ROUNDS || run->spent > BUDGET / 2;
        for (int i = 0; is_last && i < loop->count; i++)
            if (loop->kids[i] != loop->init) forget_changed(run, loop->kids[i]);
        if (loop->test && !loop->tests_last) state_join(run, &frame->broke, run_test(run, loop->test));
        run_node(run, loop->body);
        state_join(run, &run->now, state_taken(&frame->continued));
        if (loop->step) run_node(run, loop->step);
        if (loop->tests_last) state_join(run, &frame->broke, run_test(run, loop->test));
        if (is_last) g_free(state_taken(&run->now));
        idle = run->eldest > start ? idle + 1 : 0;
        run->eldest = MIN(run->eldest, outer_eldest);
    }
    run->now = frame->broke;
    frame->broke = outer_broke;
    frame->continued = outer_continued;
}

void run_switch(struct run *run, struct node *node) {
    struct frame *frame = run->frame;
    struct choice choice = {.value = run_node(run, node->kids[0])}, *outer_choice = frame->choice;
    struct state *outer_broke = state_taken(&frame->broke);
    choice.entry = state_taken(&run->now);
    frame->choice = &choice;
    run_node(run, node->kids[1]);
    if (!choice.has_match) state_join(run, &run->now, state_taken(&choice.entry));
    state_join(run, &run->now, frame->broke);
    g_free(choice.entry);
    frame->broke = outer_broke;
    frame->choice = outer_choice;
}

/* A default is taken to be reached unless a case before it has surely matched. */
void run_case(struct run *run, struct node *node) {
    struct choice *choice = run->frame->choice;
    const struct node *label = node->kids[0];
    bool is_decided = node->count == 2 && choice->value.kind == KNOWN_NUMBER && label->is_constant &&
                      !label->is_drivers_own && label->value >= 0 && label->value <= INT32_MAX;
    bool matches = is_decided && label->value == choice->value.at;
    if (matches || (!is_decided && !(node->count == 1 && choice->has_match)))
        state_join(run, &run->now, state_copy(run, choice->entry));
    choice->has_match |= matches || node->count == 1;
    run_node(run, node->kids[node->count - 1]);
}

static char *label_of(const struct run *run, const struct node *node) {
    return token_text(unit_token(run->frame->function->unit, node->first + (node->kind == NODE_GOTO)));
}

/* A jump back must bring all the bytes that its label was passed with. */
void run_jump(struct run *run, struct node *node) {
    struct frame *frame = run->frame;
    if (!frame->arriving)
        frame->arriving = g_hash_table_new(g_str_hash, g_str_equal),
        frame->passed = g_hash_table_new(g_str_hash, g_str_equal);
    char *label = label_of(run, node);
    struct state *arriving = g_hash_table_lookup(frame->arriving, label);
    if (node->kind == NODE_LABEL) {
        g_hash_table_remove(frame->arriving, label);
        state_join(run, &run->now, arriving);
        if (run->now) memset(run->now->values, 0, run->now->value_count * sizeof(struct known));
        g_hash_table_insert(frame->passed, label, state_copy(run, run->now));
        run_node(run, node->kids[0]);
        return;
    }
    const struct node *target = NULL;
    EACH (struct node, each, frame->function->nodes)
        if (each->kind == NODE_LABEL && !strcmp(label_of(run, each), label)) target = each;
    run->spent += frame->function->nodes->len / 16;
    const struct state *passed = g_hash_table_lookup(frame->passed, label);
    while (target && target->parent && !node_within(node, target) && target->parent->kind == NODE_BLOCK) {
        if (node_within(node, target->parent)) break;
        target = target->parent;
    }
    if (!target || !(node_within(node, target) ||
                     (target->parent && target->parent->kind == NODE_BLOCK && node_within(node, target->parent))))
        run_give_up(run);
    else if (target->first > node->first) {
        state_join(run, &arriving, state_taken(&run->now));
        g_hash_table_insert(frame->arriving, label, arriving);
    } else
        for (size_t i = 0; i < run->words; i++)
            if (!passed || (passed->set[i] & ~run->now->set[i])) run_give_up(run);
    g_free(state_taken(&run->now));
}

static void set_all(struct run *run, const struct variable *variable, bool is_set) {
    size_t first = GPOINTER_TO_SIZE(g_hash_table_lookup(run->first_bits, variable));
    if (!first || !run->now) return;
    memset(run->now->set + (first - 1) / 64, is_set ? 0xff : 0,
           ((size_t)variable->type->size + 63) / 64 * sizeof(uint64_t));
    g_hash_table_insert(run->births, (void *)variable, GSIZE_TO_POINTER((size_t)run->spent));
}

void run_define(struct run *run, struct node *node) {
    set_all(run, node->variable, false);
    struct known value = node->count ? run_node(run, node->kids[0]) : known_nothing();
    if (known_value_of(run, node->variable)) *known_value_of(run, node->variable) = value;
    if (node->count) set_all(run, node->variable, true);
}

void run_return(struct run *run, struct node *node) {
    struct frame *frame = run->frame;
    struct known value = node->count ? run_node(run, node->kids[0]) : known_nothing();
    if (run->now) frame->result = frame->returned ? known_either(frame->result, value) : value;
    state_join(run, &frame->returned, state_taken(&run->now));
}
