/* The load's offset is taken apart into the digits of the store's, which gives the local ids and the rounds of the
 * store. The store's conditions, with those put in, must then follow from the load's. */
#include "layer/proof/witness.h"

#include "layer/proof/bounds.h"
#include "layer/proof/integers.h"

enum { MOST_CONDITIONS = 16 };

struct witness {
    struct work *work;
    size_t load_index;
    struct path *path; /* the load's */
    struct affine conditions[MOST_CONDITIONS];
    struct affine offset, digits[MOST_TERMS]; /* one for each of the offset's terms */
    int condition_count;
};

static bool is_past_counter(const struct witness *witness, const struct symbol *symbol) {
    return symbol->rounds && symbol->rounds->end <= witness->load_index;
}

static bool may_be_chosen(const struct witness *witness, const struct symbol *symbol) {
    return symbol->role == ROLE_LOCAL_ID || (is_past_counter(witness, symbol) && symbol->rounds->are_sure);
}

static bool gather_conditions(struct witness *witness, const struct path *path) {
    for (; path; path = path->before) {
        work_spend(witness->work, 2);
        if (path->kind == FACT_GAP && (path->varies || !path_passes(witness->path, path))) return false;
        if (path->kind != FACT_CONDITION) continue;
        if (witness->condition_count + 2 > MOST_CONDITIONS) return false;
        struct affine affine = affine_current(witness->work, path->affine);
        witness->conditions[witness->condition_count++] = affine;
        if (path->is_equality)
            witness->conditions[witness->condition_count++] = affine_times(witness->work, affine, -1);
    }
    return true;
}

/* The term with the largest factor that has no digit yet; or -1. */
static int next_term(const struct witness *witness) {
    int next = -1;
    for (int i = 0; i < witness->offset.count; i++)
        if (affine_is_top(witness->digits[i]) &&
            (next < 0 || witness->offset.terms[i].factor > witness->offset.terms[next].factor))
            next = i;
    return next;
}

/* Returns what is left of `target` once all digits are taken out; top if there are no such digits. */
static struct affine find_digits(struct witness *witness, struct affine target) {
    static const struct integer_type offset_type = {64, true};
    struct reckoning at = {witness->work, &witness->path, false};
    target = affine_plus(target, -witness->offset.constant);
    for (int i = 0; i < witness->offset.count; i++) {
        struct term term = witness->offset.terms[i];
        bool is_shared =
            term.symbol->role == ROLE_GROUP_ID || (term.symbol->rounds && !is_past_counter(witness, term.symbol));
        if (!is_shared && (term.factor < 0 || !may_be_chosen(witness, term.symbol))) return affine_top();
        witness->digits[i] =
            is_shared ? affine_from(witness->work, 0, &(struct term){term.symbol, 1}, 1) : affine_top();
        if (is_shared) target = affine_add(witness->work, target, -term.factor, witness->digits[i]);
    }
    for (int i; (i = next_term(witness)) >= 0;) {
        struct term term = witness->offset.terms[i];
        witness->digits[i] = integer_apply(&at, STEP_DIVIDE, offset_type, target, affine_constant(term.factor));
        if (!bounds_within(witness->work, witness->path, witness->digits[i], (struct span){0, term.symbol->most}))
            return affine_top();
        target = integer_apply(&at, STEP_REMAINDER, offset_type, target, affine_constant(term.factor));
    }
    return target;
}

/* Where the offset leaves it open, the witness has the loader's local id, and is in a loop's first round. */
static struct affine value_for(const struct witness *witness, struct symbol *symbol) {
    for (int i = 0; i < witness->offset.count; i++)
        if (witness->offset.terms[i].symbol == symbol) return witness->digits[i];
    if (is_past_counter(witness, symbol)) return affine_constant(0);
    if (symbol->varies && symbol->role != ROLE_LOCAL_ID) return affine_top();
    return affine_from(witness->work, 0, &(struct term){symbol, 1}, 1);
}

static bool meets(const struct witness *witness, struct affine condition) {
    struct affine value = affine_constant(condition.constant);
    for (int i = 0; i < condition.count; i++)
        value =
            affine_add(witness->work, value, condition.terms[i].factor, value_for(witness, condition.terms[i].symbol));
    return !affine_is_top(condition) && bound_below(witness->work, witness->path, value, 0) >= 0;
}

bool store_is_witness(struct trace *trace, const struct access *store, const struct access *load) {
    struct witness witness = {.work = &trace->work,
                              .load_index = (size_t)(load - trace->accesses),
                              .path = load->path,
                              .offset = affine_current(&trace->work, store->bytes.offset)};
    if (affine_is_top(witness.offset) || !gather_conditions(&witness, store->path)) return false;
    struct affine rest = find_digits(&witness, load->bytes.offset);
    if (!bounds_within(&trace->work, witness.path, rest, (struct span){0, store->bytes.size - load->bytes.size}))
        return false;
    for (int i = 0; i < witness.condition_count; i++)
        if (!meets(&witness, witness.conditions[i])) return false;
    return true;
}
