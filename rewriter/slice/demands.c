/* Finds which bits of each argument the steps can tell apart. A kernel that looks only at the parity of a time step
 * then has two proofs, and not one for each step. */
#include "rewriter/slice/slicer.h"

static const uint64_t ALL_BITS = UINT64_MAX;

static uint64_t up_to_highest(uint64_t bits) { return bits ? ALL_BITS >> __builtin_clzll(bits) : 0; }
static uint64_t sign_bit(const struct step *step) {
    return step->is_signed && step->bits ? (uint64_t)1 << (step->bits - 1) : 0;
}

/* Of the operand `a`, if `demand` is asked of the step. */
static uint64_t demand_on_first(const struct step *steps, const struct step *step, uint64_t demand) {
    uint64_t right = (uint64_t)steps[step->b].value, own = step->bits ? ALL_BITS >> (64 - step->bits) : ALL_BITS;
    bool is_by_constant = steps[step->b].op == STEP_CONSTANT;
    switch (step->op) {
    case STEP_THEN: return 0;
    case STEP_SET: return demand;
    case STEP_EXTEND: return (demand & own) | (demand & ~own ? sign_bit(step) : 0);
    case STEP_ADD:
    case STEP_SUBTRACT:
    case STEP_MULTIPLY: return up_to_highest(demand);
    case STEP_AND: return is_by_constant ? demand & right : demand;
    case STEP_OR:
    case STEP_XOR: return demand;
    case STEP_REMAINDER:
        return is_by_constant && right <= own / 2 && __builtin_popcountll(right) == 1 ? (right - 1) | sign_bit(step)
                                                                                      : ALL_BITS;
    default: return ALL_BITS;
    }
}

static uint64_t demand_on_second(const struct step *step, uint64_t demand) {
    if (step->op == STEP_THEN || step->op == STEP_AND || step->op == STEP_OR || step->op == STEP_XOR) return demand;
    return step->op == STEP_ADD || step->op == STEP_SUBTRACT || step->op == STEP_MULTIPLY ? up_to_highest(demand)
                                                                                          : ALL_BITS;
}

/* Operands come before their steps, so one pass backwards settles all but the slots. Returns whether those grew. */
static bool spread(const GArray *array, uint64_t *demands, uint64_t *slots) {
    const struct step *steps = &g_array_index(array, struct step, 0);
    bool grew = false;
    for (unsigned i = array->len; --i;) {
        const struct step *step = &steps[i];
        if (step->op == STEP_SET) demands[i] |= slots[step->value];
        word read = step->op == STEP_VARIABLE ? 1 : step->op == STEP_ARRAY ? steps[step->b].value : 0;
        for (word slot = step->value; slot < step->value + read; slot++) {
            uint64_t more = step->op == STEP_ARRAY ? ALL_BITS : demands[i];
            grew |= (more & ~slots[slot]) != 0;
            slots[slot] |= more;
        }
        demands[step->a] |= demand_on_first(steps, step, demands[i]);
        demands[step->b] |= demand_on_second(step, demands[i]);
        demands[step->c] = ALL_BITS;
    }
    return grew;
}

void find_demanded_bits(const struct slicer *slicer) {
    uint64_t *demands = g_new0(uint64_t, slicer->steps->len), *slots = g_new0(uint64_t, slicer->slots + 1);
    while (spread(slicer->steps, demands, slots)) continue;
    for (unsigned i = 1; i < slicer->steps->len; i++) {
        const struct step *step = &g_array_index(slicer->steps, struct step, i);
        if (step->op != STEP_ARGUMENT) continue;
        struct variable *object = slicer->kernel->objects->pdata[step->value / ARGUMENT_BYTES];
        bool is_whole = step->bits == 8 * object->type->size;
        object->facts.demanded_bits |= (word)(is_whole ? demands[i] : ALL_BITS);
    }
    g_free(demands), g_free(slots);
}
