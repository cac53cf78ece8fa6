/* The prover learns from a comparison only where it stands in the branch itself. A value with no effect can be worked
 * out again at each use: in SSA form, none of its operands can have changed since. */
#include "lifter/print/statements.h"

#include <string.h>

enum { HEAVIEST = 32 };

struct statement *statement_add(GPtrArray *list, struct statement model) {
    struct statement *statement = g_memdup2(&model, sizeof model);
    statement->arms[0] = g_ptr_array_new();
    statement->arms[1] = g_ptr_array_new();
    g_ptr_array_add(list, statement);
    return statement;
}

struct value *new_flag(const struct type *type) {
    return value_new((struct value){OP_PHI, type, .uses = 1}, NULL);
}

struct value *inlined(enum op op, struct value *left, struct value *right) {
    return value_new((struct value){op, type_bool(), .is_inlined = true}, left, right, NULL);
}

static bool heads_loop(const struct block *block) {
    EACH (struct block, predecessor, block->predecessors)
        if (predecessor->order >= block->order) return true;
    return false;
}

static bool is_worth_inlining(const struct value *value, bool in_header) {
    if (value->op > OP_QUERY || value->has_own_line) return false;
    bool by_constant = value->count == 2 && value->operands[1]->op == OP_CONSTANT;
    /* A finding about a divisor has its own line. */
    if ((value->op == OP_DIVIDE || value->op == OP_REMAINDER) && !by_constant) return false;
    bool scales_phi =
        by_constant && value->operands[0]->op == OP_PHI && value->op >= OP_MULTIPLY && value->op <= OP_SHIFT_RIGHT;
    /* Only inside its access is a row held to its last element, and not to its end. */
    return value->uses == 1 || value->row || in_header || scales_phi || value->type->kind == TYPE_BOOL ||
           value->op == OP_RESIZE || (value->op == OP_OFFSET && value->type->space == AS_PRIVATE) ||
           value->op == OP_LANE;
}

/* A product goes into the sum that uses it. */
static void fuse(struct value *sum) {
    if (!sum->may_fuse || strchr(sum->text, '*')) return;
    for (int i = 0; i < sum->count; i++) {
        struct value *product = sum->operands[i];
        if (!product->may_fuse || !strchr(product->text, '*') || product->uses != 1 || product->block != sum->block)
            continue;
        product->is_inlined = true;
        return;
    }
}

void choose_inlined(struct function *function) {
    EACH (struct block, block, function->blocks) {
        bool in_header = block->condition && heads_loop(block);
        EACH (struct value, value, block->values) {
            value->weight = 1;
            for (int i = 0; i < value->count; i++)
                value->weight += value->operands[i]->is_inlined ? value->operands[i]->weight : 0;
            value->is_inlined = is_worth_inlining(value, in_header) &&
                                (value->weight <= HEAVIEST || (value->op == OP_VECTOR && value->uses == 1));
            fuse(value);
        }
    }
}

static bool mentions(const struct value *value, const struct value *phi) {
    for (int i = 0; value->is_inlined && i < value->count; i++)
        if (mentions(value->operands[i], phi)) return true;
    return value == phi;
}

static bool is_needed_by_others(GPtrArray *moves, const struct statement *move) {
    EACH (struct statement, other, moves)
        if (other != move && mentions(other->value, move->variable)) return true;
    return false;
}

/* All happen at once, so one whose variable another still needs goes through a new variable. */
void add_moves(GPtrArray *list, const struct block *from, const struct block *to) {
    unsigned index = 0;
    g_ptr_array_find(to->predecessors, from, &index);
    GPtrArray *moves = g_ptr_array_new(), *delayed = g_ptr_array_new();
    EACH (struct value, phi, to->phis)
        if (phi->operands[index] != phi && phi->operands[index]->op != OP_NOTHING)
            statement_add(moves, (struct statement){STATEMENT_ASSIGN, phi->operands[index], phi, .place = from->place});
    while (moves->len) {
        unsigned next = to->order > from->order ? 0 : moves->len;
        for (unsigned i = 0; next == moves->len && i < moves->len; i++)
            if (!is_needed_by_others(moves, moves->pdata[i])) next = i;
        bool is_free = next < moves->len;
        struct statement *move = g_ptr_array_remove_index(moves, is_free ? next : 0);
        g_ptr_array_add(list, move);
        if (is_free) continue;
        struct value *held = new_flag(move->variable->type);
        statement_add(delayed, (struct statement){STATEMENT_ASSIGN, held, move->variable, .place = from->place});
        move->variable = held;
    }
    g_ptr_array_extend(list, delayed, NULL, NULL);
}
