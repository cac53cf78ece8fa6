/* Lowers the sites of values. */
#include "rewriter/slice/slicer.h"

word emit_precondition(struct slicer *slicer, const struct type *type, const struct site *site, word value) {
    return emit_typed(slicer, type, (struct step){.op = STEP_PRECONDITION, .a = value, .value = site->index});
}

word emit_doubt(struct slicer *slicer, const struct site *site) {
    return emit(slicer, (struct step){.op = STEP_UNMODELLED, .value = site->index});
}

/* The site's range is that of an int. A result in it cannot have overflowed, and neither can longs that are in it. */
word emit_tested(struct slicer *slicer, const struct node *node, enum step_op op, const struct type *type, word a,
                 word b) {
    struct site *site = node->operation;
    if (!site || site->facts.check != KIND_INTEGER_OVERFLOW) return emit_operator(slicer, op, type, a, b);
    g_hash_table_add(slicer->tested, (void *)node);
    bool divides = op == STEP_DIVIDE || op == STEP_REMAINDER;
    site->facts.least = INT32_MIN + divides;
    site->facts.most = INT32_MAX;
    if (divides) return emit_operator(slicer, op, type, emit_precondition(slicer, type, site, a), b);
    if (type->size == 8)
        return emit_operator(slicer, op, type, emit_precondition(slicer, type, site, a),
                             emit_precondition(slicer, type, site, b));
    word exact = emit_operator(slicer, op, NULL, emit_operator(slicer, STEP_EXTEND, type, a, 0),
                               emit_operator(slicer, STEP_EXTEND, type, b, 0));
    return emit_precondition(slicer, NULL, site, exact);
}
