/* Fills in operations.cl, and the templates of the checks that test whole operations. Such a template gets, for one
 * component:
 *
 *   $site, $sign         the site, and the operator
 *   $a, $b               the operands; -x is 0 - x, and x++ is x + 1
 *   $result              the node's value
 *   $bits0 to $bits2     the operands that are floats, as float_bits gives them, at the widest one's width
 *   $size, $result_size  that width and the result's, in bytes
 *   $result_bits         likewise for the result
 *   $worst               the highest clsan_grade among those operands, or among all their components if the site
 * reports no operand */
#include "rewriter/analyse/preconditions.h"
#include "rewriter/emit/printer.h"

static const char *const templates[KIND_COUNT] = {
#define KIND(constant, symbol, ...) #symbol,
#include "common/kinds.def"
#undef KIND
};

static const char *lane_of(const struct printer *printer, struct node *operand, int lane);

/* A product that may be fused is not kept, but made again. */
static const char *remade(const struct printer *printer, const struct node *node, int lane) {
    const char *last = lane_of(printer, node->kids[node->count - 1], lane);
    if (applies_operator(node, CXBinaryOperator_Mul))
        return g_strdup_printf("(%s * %s)", lane_of(printer, node->kids[0], lane), last);
    return arithmetic_sign(node) ? g_strdup_printf("(-%s)", last) : last;
}

static const char *lane_of(const struct printer *printer, struct node *operand, int lane) {
    const struct type *type = component_type(operand);
    operand = without_splat(operand);
    if (may_be_fused(operand)) return remade(printer, operand, lane);
    if (operand->is_constant) return g_strdup_printf("((%s)(%s))", type->name, text_of(printer, put_plain, operand));
    return g_strdup_printf("((%s)clsan_k%d%s)", type->name, operand->id, component_of(operand->type, lane));
}

static const char *bits_of(const struct printer *printer, const char *value, int64_t size) {
    struct printer aside = {.out = g_string_new(""), .kernel = printer->kernel};
    put_template(&aside, "float_bits",
                 HOLES(TEXT("value", value), NUMBER("is_half", size == 2), NUMBER("is_float", size == 4)));
    return g_string_free(aside.out, false);
}

static const char *result_of(const struct printer *printer, struct node *node, int lane) {
    if (may_be_fused(node)) return remade(printer, node, lane);
    return g_strdup_printf("clsan_c%d%s", node->id, component_of(node->type, lane));
}

static void put_test(struct printer *printer, struct node *node, int lane) {
    const struct site *site = node->operation;
    const char *bits[3] = {"0", "0", "0"}, *worst = "0U";
    for (int i = 0, count = 0; i < node->count && count < 3; i++) {
        struct node *operand = node->kids[i];
        if (component_type(operand)->kind != TYPE_FLOAT) continue;
        for (int each = 0; each < (site->facts.operand_count ? 1 : lane_count(operand->type)); each++) {
            bits[count] =
                bits_of(printer, lane_of(printer, operand, site->facts.operand_count ? lane : each), site->facts.size);
            worst = g_strdup_printf("clsan_worse(%s, clsan_grade(%s, %d))", worst, bits[count], (int)site->facts.size);
        }
        count++;
    }
    bool is_negation = node->kind == NODE_UNARY;
    const char *first = lane_of(printer, node->kids[0], lane), *result = result_of(printer, node, lane);
    const char *second = node->count > 1 && site->facts.sign ? lane_of(printer, node->kids[1], lane) : "1";
    int64_t result_size = component_type(node)->size;
    put_template(printer, templates[site->facts.check],
                 HOLES(MORE(site->holes), NUMBER("site", site->index),
                       TEXT("sign", g_strdup_printf("%c", (int)site->facts.sign)), TEXT("a", is_negation ? "0" : first),
                       TEXT("b", is_negation ? first : second), TEXT("result", result), TEXT("bits0", bits[0]),
                       TEXT("bits1", bits[1]), TEXT("bits2", bits[2]), NUMBER("size", site->facts.size),
                       NUMBER("result_size", result_size), TEXT("worst", worst),
                       TEXT("result_bits", bits_of(printer, result, result_size))));
}

static void put_each_test(struct printer *printer, const struct node *node) {
    for (int lane = 0; lane < lane_count(node->type); lane++) put_test(printer, node->operation->node, lane);
}

static bool has_tests_within(const struct node *node) {
    for (int i = 0; i < node->count; i++)
        if (may_be_fused(node->kids[i]) && has_tests_within(node->kids[i])) return true;
    return node->operation;
}

bool has_tests(const struct node *node) { return has_tests_within(node) && !may_be_fused(node); }

void put_tests(struct printer *printer, const struct node *node) {
    for (int i = 0; i < node->count; i++)
        if (may_be_fused(node->kids[i])) put_tests(printer, node->kids[i]);
    if (node->operation)
        put_template(
            printer, "tested",
            HOLES(TEXT("switches", switches_of(printer, node->operation)), PRINTED("test", put_each_test, node)));
}

void put_keeping(struct printer *printer, const struct node *node) {
    if (node->is_kept) put_template(printer, "keep", HOLES(NUMBER("id", node->id)));
}

void put_kept_variables(struct printer *printer, const struct function *function) {
    EACH (struct node, node, function->nodes)
        if (node->is_kept) put_template(printer, "kept_variable", HOLES(TYPE("T", node->type), NUMBER("id", node->id)));
}
