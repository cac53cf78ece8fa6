/* Loads and stores in the private arrays and constant tables whose elements are variables of the slice. */
#include "layer/proof/bounds.h"
#include "layer/proof/interpreter.h"

#define EACH_ARRAY(array, interpreter, step)                                                                           \
    for (const struct step *(array) = &(interpreter)->steps[(step)->c]; (array)->op == STEP_ARRAY;                     \
         (array) = &(interpreter)->steps[(array)->c])

static int object_of(const struct interpreter *interpreter, const struct step *array) {
    return (int)interpreter->steps[array->a].value;
}

static word count_of(const struct interpreter *interpreter, const struct step *array) {
    return interpreter->steps[array->b].value;
}

/* The elements, from the array's first, of which the access surely is one. False if it may be anything else. */
static bool find_elements(struct interpreter *interpreter, const struct step *step, const struct step *array,
                          struct affine offset, struct span *elements) {
    int64_t size = array->bits / 8;
    if (step->bits != array->bits || affine_is_top(offset) || (offset.constant | affine_stride(offset)) % size)
        return false;
    struct span bytes = bounds_of(interpreter->work, interpreter->now.path, offset);
    *elements = (struct span){bytes.least / size, bytes.most / size};
    return bytes.least >= 0 && bytes.least <= bytes.most && elements->most < count_of(interpreter, array);
}

/* Whether it is worth unrolling a loop to keep the value. */
static bool is_telling(struct affine affine) {
    struct span span = affine_span(affine);
    return !affine_is_top(affine) && span.most - span.least <= INT32_MAX;
}

static struct affine any_of(struct interpreter *interpreter, const struct value *first, const struct value *last,
                            struct affine offset) {
    struct span span = {INT64_MAX, INT64_MIN};
    bool varies = affine_varies(offset);
    work_spend(interpreter->work, last - first);
    for (const struct value *each = first; each <= last; each++) {
        struct span own = affine_span(each->affine);
        span = (struct span){lesser(span.least, own.least), greater(span.most, own.most)};
        varies |= affine_varies(each->affine);
        if (is_telling(each->affine)) affine_wants_rounds_apart(offset);
    }
    return affine_fresh(interpreter->work, span, ROLE_UNKNOWN, varies);
}

struct affine array_load(struct interpreter *interpreter, const struct step *step, struct value address) {
    struct span elements;
    EACH_ARRAY (array, interpreter, step) {
        if (interpreter->trace->ignores_arrays || object_of(interpreter, array) != address.object ||
            !find_elements(interpreter, step, array, address.affine, &elements))
            continue;
        const struct value *slots = interpreter->now.variables + array->value;
        if (elements.least < elements.most)
            return any_of(interpreter, slots + elements.least, slots + elements.most, address.affine);
        if (!affine_is_top(slots[elements.least].affine) || step->value) return slots[elements.least].affine;
        /* As for a variable: what a test learns of it holds for later loads. */
        struct affine unknown = integer_unknown(interpreter->work, type_of(step), true);
        state_set(interpreter, &interpreter->now, array->value + elements.least, value_of(unknown));
        return unknown;
    }
    return affine_top();
}

void array_store(struct interpreter *interpreter, const struct step *step, struct value address, struct affine value) {
    EACH_ARRAY (array, interpreter, step) {
        if (interpreter->trace->ignores_arrays) return;
        bool is_its_own = address.object == object_of(interpreter, array);
        if (!is_its_own && address.object != NO_OBJECT) continue;
        struct span elements;
        bool is_placed = is_its_own && find_elements(interpreter, step, array, address.affine, &elements);
        if (!is_placed) elements = (struct span){0, count_of(interpreter, array) - 1};
        bool is_exact = is_placed && elements.least == elements.most;
        if (!is_exact && is_telling(value)) affine_wants_rounds_apart(address.affine);
        work_spend(interpreter->work, elements.most - elements.least);
        for (word slot = array->value + elements.least; slot <= array->value + elements.most; slot++)
            if (is_exact || !affine_is_top(interpreter->now.variables[slot].affine))
                state_set(interpreter, &interpreter->now, slot, is_exact ? value_of(value) : value_unknown());
        interpreter->trace->has_used_arrays = true;
    }
}
