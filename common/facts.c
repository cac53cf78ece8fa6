/* The library indexes by the facts and runs the steps inside the application, so it takes none on trust. */
#include "common/facts.h"

#include "common/invariant.h"
#include "common/kinds.h"

static bool is_below(word index, size_t count) { return index >= 0 && (size_t)index < count; }
static bool is_none_or_below(word index, size_t count) { return index == -1 || is_below(index, count); }

static bool site_is_valid(const struct kernel_facts *facts, const struct site_facts *site, struct table_sizes sizes) {
    size_t shared = (size_t)(facts->traits.parameter_count + facts->traits.shared_count);
    bool is_valid =
        HOLDS(site->kind >= SITE_LOAD && site->kind <= SITE_VALUE) &&
        HOLDS(site->space >= AS_NONE && site->space <= AS_GENERIC) && HOLDS(is_below(site->file, sizes.files)) &&
        HOLDS(!site_is_access(site) || site->size > 0) &&
        HOLDS(site->first_target >= 0 && is_below(site->target_count, sizes.targets + 1) &&
              is_below(site->first_target + site->target_count, sizes.targets + 1)) &&
        HOLDS(is_none_or_below(site->name, sizes.strings) && is_below(site->leads_to, facts->site_count + 1)) &&
        HOLDS(is_below(site->origin, CLSAN_SHARED_ORIGINS + CLSAN_PRIVATE_ORIGINS + 1)) &&
        HOLDS(!site->may_defer_report || site->target_count == 1) &&
        HOLDS(site->kind != SITE_VALUE || (is_below(site->check, KIND_COUNT) &&
                                           (KIND_BIT(site->check) & KINDS_OF_VALUE) && site->least <= site->most));
    for (word i = 0; is_valid && i < site->target_count; i++)
        is_valid = HOLDS(is_below(facts->targets[site->first_target + i], shared));
    return is_valid;
}

static bool object_is_valid(const struct object_facts *object, struct table_sizes sizes) {
    return HOLDS(object->kind >= OBJECT_VALUE && object->kind <= OBJECT_SAMPLER) &&
           HOLDS(object->space >= AS_NONE && object->space < AS_GENERIC) &&
           HOLDS(is_below(object->name, sizes.strings)) &&
           HOLDS(is_none_or_below(object->type, sizes.strings) && is_none_or_below(object->layout, sizes.strings)) &&
           HOLDS(is_below(object->cell_log2, 64) && is_below(object->lane_cell_log2, 64));
}

static bool has_width(const struct step *step) {
    return step->bits == 8 || step->bits == 16 || step->bits == 32 || step->bits == 64;
}

static bool names_site(const struct kernel_facts *facts, const struct step *step, word first, word last) {
    return is_below(step->value, facts->site_count) && facts->sites[step->value].kind >= first &&
           facts->sites[step->value].kind <= last;
}

static bool is_array(const struct kernel_facts *facts, const struct step *step) {
    const struct step *object = &facts->steps[step->a], *count = &facts->steps[step->b];
    return has_width(step) && object->op == STEP_OBJECT && count->op == STEP_CONSTANT && count->value > 0 &&
           count->value <= MOST_FOLLOWED_ELEMENTS && step->value >= 0 &&
           step->value <= facts->traits.slice_variables - count->value;
}

/* With no default, so that a new step without a rule does not compile. */
static bool has_what_it_needs(const struct kernel_facts *facts, const struct step *step) {
    size_t variables = (size_t)facts->traits.slice_variables;
    switch ((enum step_op)step->op) {
    case STEP_ARGUMENT:
        return has_width(step) && is_below(step->value / ARGUMENT_BYTES, (size_t)facts->traits.parameter_count);
    case STEP_VARIABLE:
    case STEP_CARRIED: return has_width(step) && is_below(step->value, variables);
    case STEP_SET: return is_below(step->value, variables);
    case STEP_OBJECT: return is_below(step->value, facts->object_count);
    case STEP_QUERY: return is_below(step->value, QUERY_DIMENSIONS + 1);
    case STEP_EXTEND:
    case STEP_FIT: return has_width(step) && step->a;
    case STEP_ADD:
    case STEP_SUBTRACT:
    case STEP_MULTIPLY:
    case STEP_DIVIDE:
    case STEP_REMAINDER:
    case STEP_SHIFT_LEFT:
    case STEP_SHIFT_RIGHT:
    case STEP_AND:
    case STEP_OR:
    case STEP_XOR:
    case STEP_MIN:
    case STEP_MAX:
    case STEP_LESS:
    case STEP_GREATER:
    case STEP_EQUAL: return has_width(step) && step->a && step->b;
    case STEP_BOTH:
    case STEP_EITHER:
    case STEP_THEN: return step->a && step->b;
    case STEP_NOT:
    case STEP_CHOOSE:
    case STEP_CASE: return step->a != 0;
    case STEP_ARRAY: return is_array(facts, step);
    case STEP_PEEK: return has_width(step) && step->a;
    case STEP_POKE: return step->a && step->b;
    case STEP_INCREMENT:
        return names_site(facts, step, SITE_ATOMIC, SITE_ATOMIC) && has_width(step) && step->a && step->b;
    case STEP_REACH:
    case STEP_ACCESS: return names_site(facts, step, SITE_LOAD, SITE_ATOMIC) && step->a;
    case STEP_UNMODELLED: return names_site(facts, step, SITE_LOAD, SITE_VALUE);
    case STEP_PRECONDITION: return names_site(facts, step, SITE_VALUE, SITE_VALUE) && has_width(step);
    case STEP_BARRIER: return names_site(facts, step, SITE_BARRIER, SITE_BARRIER);
    case STEP_CONSTANT:
    case STEP_UNKNOWN:
    case STEP_CALL:
    case STEP_SWITCH:
    case STEP_LOOP:
    case STEP_BODY:
    case STEP_RETURN:
    case STEP_BREAK:
    case STEP_CONTINUE: return true;
    case STEP_NOTHING: break;
    }
    return false;
}

/* A step's operands come before it, so that running it ends. */
static bool step_is_valid(const struct kernel_facts *facts, size_t index) {
    const struct step *step = &facts->steps[index];
    return HOLDS(is_below(step->a, index) && is_below(step->b, index) && is_below(step->c, index)) &&
           HOLDS(has_what_it_needs(facts, step));
}

bool facts_are_valid(const struct kernel_facts *facts, struct table_sizes sizes) {
    const struct kernel_traits *traits = &facts->traits;
    bool is_valid = HOLDS(traits->parameter_count >= 0 && traits->shared_count >= 0 &&
                          is_below(traits->parameter_count + traits->shared_count, facts->object_count + 1)) &&
                    HOLDS(facts->site_count <= CLSAN_MOST_SITES) &&
                    HOLDS(is_none_or_below(traits->slice_root, facts->step_count) && traits->slice_variables >= 0) &&
                    HOLDS(is_none_or_below(traits->unseen, sizes.strings) &&
                          is_none_or_below(traits->follow_obstacle, sizes.strings) &&
                          is_none_or_below(traits->machine_obstacle, sizes.strings));
    for (size_t i = 0; is_valid && i < facts->site_count; i++) is_valid = site_is_valid(facts, &facts->sites[i], sizes);
    for (size_t i = 0; is_valid && i < facts->object_count; i++) is_valid = object_is_valid(&facts->objects[i], sizes);
    for (size_t i = 1; is_valid && i < facts->step_count; i++) is_valid = step_is_valid(facts, i);
    return is_valid;
}
