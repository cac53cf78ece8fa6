/* Each block is put inside the one that dominates it. One with a single way in goes into the arm of the branch. One
 * with several, a join, follows the branch, so that a jump to it is only a matter of running off the end; if that would
 * run into another join first, that one gets a flag. */
#include "lifter/print/flow.h"
#include "lifter/print/statements.h"

struct walk {
    const struct loop *loop;
    GPtrArray *ahead; /* the joins that are still to come, the nearest last */
};

static void put_block(struct walk *walk, GPtrArray *list, struct block *block);

static void put_jump(struct walk *walk, GPtrArray *list, struct block *target) {
    if (walk->loop && target == walk->loop->header) statement_add(list, (struct statement){.kind = STATEMENT_CONTINUE});
    else if (walk->loop && target == walk->loop->exit) statement_add(list, (struct statement){.kind = STATEMENT_BREAK});
    else if (only_returns(target) || target->flow->ways_in == 1) put_block(walk, list, target);
    else {
        for (unsigned i = walk->ahead->len; i-- && walk->ahead->pdata[i] != target;)
            ((struct block *)walk->ahead->pdata[i])->flow->is_skipped = true;
        statement_add(
            list, (struct statement){STATEMENT_ASSIGN, constant(type_bool(), true), .variable = target->flow->flag});
    }
}

/* Without a walk, its jumps are gotos. */
static void put_own(struct walk *walk, GPtrArray *list, struct block *block) {
    EACH (struct value, value, block->values)
        if (!value->is_inlined) statement_add(list, (struct statement){STATEMENT_VALUE, value, .place = value->place});
    if (!block->targets[0]) statement_add(list, (struct statement){.kind = STATEMENT_RETURN});
    struct statement *branch =
        block->condition
            ? statement_add(list, (struct statement){STATEMENT_IF, block->condition, .place = block->place})
            : NULL;
    for (int i = 0; i < 2 && block->targets[i]; i++) {
        if (branch) list = branch->arms[i];
        g_ptr_array_extend(list, block->flow->moves[i], NULL, NULL);
        if (walk) put_jump(walk, list, block->targets[i]);
        else statement_add(list, (struct statement){STATEMENT_GOTO, .label = block->targets[i]->order});
    }
}

static void put_with_joins(struct walk *walk, GPtrArray *list, struct block *block) {
    GPtrArray *joins = block->flow->joins;
    for (unsigned i = joins->len; i--;) {
        struct block *join = joins->pdata[i];
        join->flow->flag = new_flag(type_bool());
        statement_add(list,
                      (struct statement){STATEMENT_ASSIGN, constant(type_bool(), false), .variable = join->flow->flag});
        g_ptr_array_add(walk->ahead, join);
    }
    put_own(walk, list, block);
    EACH (struct block, join, joins) {
        g_ptr_array_set_size(walk->ahead, (int)walk->ahead->len - 1);
        struct value *flag = join->flow->flag;
        flag->uses = join->flow->is_skipped;
        put_block(walk,
                  flag->uses ? statement_add(list, (struct statement){.kind = STATEMENT_IF, .value = flag})->arms[0]
                             : list,
                  join);
    }
}

static void put_block(struct walk *walk, GPtrArray *list, struct block *block) {
    const struct loop *loop = block->flow->loop;
    if (!loop || loop->header != block) {
        put_with_joins(walk, list, block);
        return;
    }
    struct statement *statement = statement_add(list, (struct statement){STATEMENT_LOOP, .place = block->place});
    put_with_joins(&(struct walk){loop, walk->ahead}, statement->arms[0], block);
    if (loop->exit) put_block(walk, list, loop->exit);
}

GPtrArray *structure(struct function *function) {
    GPtrArray *body = g_ptr_array_new();
    if (analyse_flow(function)) {
        put_block(&(struct walk){NULL, g_ptr_array_new()}, body, function->blocks->pdata[0]);
        return tidy(body);
    }
    function->has_gotos = true;
    EACH (struct block, block, function->blocks) {
        statement_add(body, (struct statement){STATEMENT_LABEL, .label = block->order});
        put_own(NULL, body, block);
    }
    return body;
}
