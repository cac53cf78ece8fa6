#include "common/wire.h"
#include "rewriter/explain/blame.h"

__extension__ typedef __int128 wide;

static bool is_shift(const struct term *term) {
    return term_has(term, CXBinaryOperator_Shl) || term_has(term, CXBinaryOperator_Shr);
}

/* Masks, remainders, limits and written casts are how a program says that it means a value to wrap. */
static bool carries_size(const struct term *term) {
    if (!is_computed(term) || is_real(term->type) || is_real(term->a->type) || term->type->kind == TYPE_BOOL)
        return false;
    if (term->kind == TERM_CONVERT)
        return !term->spot.node || !(term->spot.node->is_explicit || term->spot.node->kind == NODE_BUILTIN) ||
               term->type->size >= term_int.size;
    return term->kind == TERM_NAMED || is_shift(term) || term->op == CXBinaryOperator_Add ||
           term->op == CXBinaryOperator_Sub || term->op == CXBinaryOperator_Mul || term->op == CXBinaryOperator_Div ||
           term->op == CXBinaryOperator_Or;
}

static struct term *wrapped_shift(struct term *term, unsigned visit) {
    if (!term || term->visit == visit || !carries_size(term)) return NULL;
    term->visit = visit;
    if (is_shift(term) && term->b->number.is_known &&
        (uint64_t)term->b->number.integer >= 8 * (uint64_t)term->type->size)
        return term;
    struct term *found = wrapped_shift(term->a, visit);
    return found ? found : wrapped_shift(term->b, visit);
}

/* "m >> (1 + to)", if the count is a sum with no parentheses around it. */
static json_t *as_grouped(const struct term *shift) {
    const struct node *node = shift->spot.node, *count = node->count == 2 ? without_casts(node->kids[1]) : NULL;
    if (node->kind != NODE_BINARY || !count || count->kind != NODE_BINARY || count->last != node->last ||
        (count->op != CXBinaryOperator_Add && count->op != CXBinaryOperator_Sub))
        return NULL;
    struct node front = {.first = node->first, .last = count->first - 1};
    const char *before = wire_to_text(story_text((struct spot){&front, shift->spot.function}));
    return wire_from_text(
        g_strdup_printf("%s (%s)", before, wire_to_text(story_text((struct spot){count, shift->spot.function}))));
}

static wide actual(const struct term *term) {
    bool is_signed = term->type->is_signed || term->type->kind == TYPE_POINTER;
    return is_signed ? (wide)term->number.integer : (wide)(uint64_t)term->number.integer;
}

/* The term's number if no type had a limit. `known` remembers those that were asked for. */
static wide exact(struct term *term, GHashTable *known) {
    const wide *remembered = g_hash_table_lookup(known, term);
    if (remembered) return *remembered;
    if (!carries_size(term) || !term->a->number.is_known || (term->b && !term->b->number.is_known)) return actual(term);
    wide a = exact(term->a, known), b = term->b ? exact(term->b, known) : 0, result = actual(term);
    bool is_too_large = false;
    if (term->kind != TERM_OPERATOR) result = a;
    else if (term->op == CXBinaryOperator_Add) is_too_large = __builtin_add_overflow(a, b, &result);
    else if (term->op == CXBinaryOperator_Sub) is_too_large = __builtin_sub_overflow(a, b, &result);
    else if (term->op == CXBinaryOperator_Mul) is_too_large = __builtin_mul_overflow(a, b, &result);
    else if (term->op == CXBinaryOperator_Shl && b >= 0 && b < 64)
        is_too_large = __builtin_mul_overflow(a, (wide)1 << b, &result);
    else if (term->op == CXBinaryOperator_Div && b > 0) result = a / b;
    /* The top bits of an unsigned product are a hash. */
    else if (term->op == CXBinaryOperator_Shr && b >= 0 && b < 64 && (term->type->is_signed || a < 0)) result = a >> b;
    if (is_too_large) result = actual(term);
    g_hash_table_insert(known, term, g_memdup2(&result, sizeof result));
    return result;
}

/* The first step whose result did not fit, among those that the difference comes from. */
static struct term *first_overflow(struct term *term, GHashTable *known) {
    if (!term || !term->number.is_known || exact(term, known) == actual(term)) return NULL;
    struct term *found = first_overflow(term->a, known);
    if (!found) found = first_overflow(term->b, known);
    return found ? found : term;
}

static json_t *wide_text(wide number) {
    char digits[48], *at = digits + sizeof digits;
    *--at = '\0';
    for (wide rest = number; rest || !*at; rest /= 10) *--at = (char)('0' + ABS((int)(rest % 10)));
    if (number < 0) *--at = '-';
    return json_string(at);
}

static json_t *blame_overflow(struct side side, bool is_outside) {
    g_autoptr(GHashTable) known = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct term *root = side.arrival->root, *step = first_overflow(root, known);
    if (!step || !step->spot.node) return NULL;
    wide meant = exact(root, known);
    bool would_fit =
        meant >= 0 && meant <= INT64_MAX && is_inside(side, (struct number){true, .integer = (int64_t)meant});
    bool may_be_meant = !step->type->is_signed && step->kind == TERM_OPERATOR && meant >= 0;
    if (!would_fit && (!is_outside || may_be_meant)) return NULL;
    return json_pack("{ss so* so* so so* ss}", "kind", "overflow", "place", story_place(step->spot), "text",
                     story_text(step->spot), "exact", wide_text(exact(step, known)), "value", story_number(step),
                     "type", step->type->name);
}

json_t *blame_wrap(struct side side, bool is_outside) {
    struct term *shift = wrapped_shift(side.arrival->root, term_new_visit());
    if (!shift) return blame_overflow(side, is_outside);
    return json_pack(
        "{ss so* so* so* sI sI so*}", "kind", "wrapped-shift", "place", story_place(shift->spot), "text",
        story_text(shift->spot), "count", story_number(shift->b), "bits", 8 * (json_int_t)shift->type->size, "used",
        (json_int_t)(shift->b->number.integer & (8 * shift->type->size - 1)), "grouped", as_grouped(shift));
}
