/* SYCL's ids and ranges are arrays, which an unoptimised build walks with a loop over the dimensions. Unrolled, they
 * become values, and the prover can follow them. */
#include "lifter/simplify/passes.h"

enum { MOST_ROUNDS = 4 };

static bool is_private_work(const struct value *value) {
    if (value->op != OP_LOAD && value->op != OP_STORE) return !value->has_effect && value->op != OP_COPY;
    const struct variable *variable = address_of(value->operands[0]).variable;
    return variable && variable->space == AS_PRIVATE;
}

/* Of `for (i = a; i < b; i++)`, or -1. `entry` is the place of the way in among the header's predecessors. */
static int64_t count_rounds(const struct block *header, int entry) {
    const struct value *test = header->condition;
    if (test->op != OP_LESS || test->operands[1]->op != OP_CONSTANT) return -1;
    const struct value *counter =
        test->operands[0]->op == OP_RESIZE ? test->operands[0]->operands[0] : test->operands[0];
    if (counter->op != OP_PHI || counter->block != header) return -1;
    const struct value *first = counter->operands[entry], *next = counter->operands[!entry];
    uint64_t end = test->operands[1]->number;
    bool counts = next->op == OP_ADD && next->operands[0] == counter && is_constant(next->operands[1], 1);
    return counts && first->op == OP_CONSTANT && end <= MOST_ROUNDS && first->number <= end
               ? (int64_t)(end - first->number)
               : -1;
}

static struct value *copy_of(GHashTable *copies, struct value *value) {
    struct value *copy = g_hash_table_lookup(copies, value);
    return copy ? copy : value;
}

static void copy_values(GHashTable *copies, const struct block *from, struct block *to) {
    EACH (struct value, value, from->values) {
        struct value *copy = value_new(*value, NULL);
        copy->operands = g_new(struct value *, value->count + 1);
        for (int i = 0; i < value->count; i++) copy->operands[i] = copy_of(copies, value->operands[i]);
        g_hash_table_insert(copies, value, append(&(struct builder){to, value->place, value->is_as_written}, copy));
    }
}

static void peel(struct block *header, int entry) {
    GHashTable *copies = g_hash_table_new(NULL, NULL);
    EACH (struct value, phi, header->phis) g_hash_table_insert(copies, phi, phi->operands[entry]);
    copy_values(copies, header, header->predecessors->pdata[entry]);
    copy_values(copies, header->targets[0], header->predecessors->pdata[entry]);
    EACH (struct value, phi, header->phis) phi->operands[entry] = copy_of(copies, phi->operands[!entry]);
    g_hash_table_destroy(copies);
}

static bool unroll(struct block *header) {
    const struct block *body = header->targets[0];
    if (!header->condition || !header->condition->is_as_written || header->predecessors->len != 2 || body == header ||
        body->predecessors->len != 1 || body->phis->len || body->condition || body->targets[0] != header)
        return false;
    int entry = header->predecessors->pdata[0] == body;
    int64_t rounds = count_rounds(header, entry);
    if (rounds < 0 || ((struct block *)header->predecessors->pdata[entry])->condition) return false;
    for (int i = 0; i < 2; i++)
        EACH (struct value, value, (i ? body : header)->values)
            if (!is_private_work(value)) return false;
    while (rounds--) peel(header, entry);
    header->condition = constant(type_bool(), false);
    return true;
}

bool unroll_short_loops(struct function *function) {
    bool changed = false;
    EACH (struct block, block, function->blocks) changed |= unroll(block);
    return changed;
}
