#include "lifter/print/flow.h"

#include "lifter/print/statements.h"

static struct block *with_flow(struct block *block, struct loop *loop) {
    block->flow = g_new(struct flow, 1);
    *block->flow =
        (struct flow){.loop = loop, .moves = {g_ptr_array_new(), g_ptr_array_new()}, .joins = g_ptr_array_new()};
    return block;
}

static struct block *common_dominator(struct block *a, struct block *b) {
    while (a && b && a != b) {
        if (a->order > b->order) a = a->flow->dominator;
        else b = b->flow->dominator;
    }
    return a;
}

/* By forward jumps alone, which is right if each backward one leads to a dominator. Returns whether that is so. */
static bool find_dominators(GPtrArray *blocks) {
    EACH (struct block, block, blocks) block->flow->dominator = NULL, block->flow->ways_in = 0;
    EACH (struct block, block, blocks) {
        for (int i = 0; i < 2 && block->targets[i]; i++) {
            struct block *target = block->targets[i];
            struct flow *flow = target->flow;
            if (target->order > block->order)
                flow->dominator = flow->ways_in++ ? common_dominator(flow->dominator, block) : block;
            else if (common_dominator(target, block) != target) return false;
        }
    }
    return true;
}

static bool is_within(const struct block *block, const struct loop *loop) {
    const struct loop *each = block->flow->loop;
    while (each && each != loop) each = each->outer;
    return each != NULL;
}

static void take_in(struct loop *loop, struct block *block) {
    if (is_within(block, loop)) return;
    struct loop *inner = block->flow->loop;
    while (inner && inner->outer) inner = inner->outer;
    if (inner) inner->outer = loop, block = inner->header;
    else block->flow->loop = loop;
    EACH (struct block, predecessor, block->predecessors) take_in(loop, predecessor);
}

/* Inner loops come first. */
static GPtrArray *find_loops(GPtrArray *blocks) {
    GPtrArray *loops = g_ptr_array_new();
    for (unsigned i = blocks->len; i--;) {
        struct block *header = blocks->pdata[i];
        if ((int)header->predecessors->len == header->flow->ways_in) continue;
        struct loop *loop = header->flow->loop = g_new0(struct loop, 1);
        loop->header = header;
        g_ptr_array_add(loops, loop);
        EACH (struct block, latch, header->predecessors)
            if (latch->order >= header->order) take_in(loop, latch);
    }
    return loops;
}

static GPtrArray *targets_outside(GPtrArray *blocks, const struct loop *loop, bool returning) {
    GPtrArray *targets = g_ptr_array_new();
    EACH (struct block, block, blocks) {
        for (int i = 0; i < 2 && block->targets[i] && is_within(block, loop); i++) {
            struct block *target = block->targets[i];
            if (!is_within(target, loop) && only_returns(target) == returning &&
                !g_ptr_array_find(targets, target, NULL))
                g_ptr_array_add(targets, target);
        }
    }
    return targets;
}

/* Where there were several targets, a variable says which was meant, and blocks after the loop choose by it. */
static void give_one_exit(GPtrArray *blocks, struct loop *loop) {
    GPtrArray *targets = targets_outside(blocks, loop, false);
    if (!targets->len) targets = targets_outside(blocks, loop, true);
    if (!targets->len) return;
    struct value *way = new_flag(type_integer(4));
    loop->exit = with_flow(block_new(), loop->outer);
    EACH (struct block, block, blocks) {
        for (unsigned i = 0, number; i < 2 && block->targets[i] && is_within(block, loop); i++) {
            if (!g_ptr_array_find(targets, block->targets[i], &number)) continue;
            block->targets[i] = loop->exit;
            if (targets->len > 1)
                statement_add(block->flow->moves[i],
                              (struct statement){STATEMENT_ASSIGN, constant(way->type, number), .variable = way});
        }
    }
    struct block *block = loop->exit;
    for (unsigned i = 0; i < targets->len; i++) {
        g_ptr_array_add(blocks, block);
        block->targets[0] = targets->pdata[i];
        if (i + 1 == targets->len) break;
        block->condition = inlined(OP_EQUAL, way, constant(way->type, i));
        block = block->targets[1] = with_flow(block_new(), loop->outer);
    }
}

bool analyse_flow(struct function *function) {
    EACH (struct block, block, function->blocks) {
        with_flow(block, NULL);
        for (int i = 0; i < 2 && block->targets[i]; i++) add_moves(block->flow->moves[i], block, block->targets[i]);
    }
    if (!find_dominators(function->blocks)) return false;
    GPtrArray *loops = find_loops(function->blocks);
    EACH (struct loop, loop, loops) give_one_exit(function->blocks, loop);
    function->blocks = blocks_from(function->blocks->pdata[0]);
    find_dominators(function->blocks);
    EACH (struct loop, loop, loops)
        if (loop->exit) loop->exit->flow->ways_in = 1;
    EACH (struct block, block, function->blocks)
        if (block->flow->ways_in > 1 && !only_returns(block))
            g_ptr_array_add(block->flow->dominator->flow->joins, block);
    return true;
}
