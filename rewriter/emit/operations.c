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

static bool tests_floats(const struct node *node) {
    return node->operation && node->operation->facts.check == KIND_NON_FINITE_RESULT && node->type->kind != TYPE_VOID;
}

static const char *lane_of(const struct printer *printer, struct node *operand, int lane);

/* A product that may be fused is not kept, but made again. */
static const char *remade(const struct printer *printer, const struct node *node, int lane) {
    bool is_product = applies_operator(node, CXBinaryOperator_Mul);
    return filled_in("remade", HOLES(TEXT("first", is_product ? lane_of(printer, node->kids[0], lane) : ""),
                                     TEXT("last", lane_of(printer, node->kids[node->count - 1], lane)),
                                     NUMBER("is_product", is_product),
                                     NUMBER("is_negation", !is_product && arithmetic_sign(node))));
}

static const char *lane_of(const struct printer *printer, struct node *operand, int lane) {
    const struct type *type = component_type(operand);
    operand = without_splat(operand);
    if (may_be_fused(operand)) return remade(printer, operand, lane);
    return filled_in("kept_component",
                     HOLES(TYPE("T", type), NUMBER("id", operand->id), NUMBER("is_constant", operand->is_constant),
                           TEXT("constant", operand->is_constant ? text_of(printer, put_plain, operand) : ""),
                           TEXT("component", component_of(operand->type, lane))));
}

static const char *bits_of(const char *value, int64_t size) {
    return filled_in("float_bits",
                     HOLES(TEXT("value", value), NUMBER("is_half", size == 2), NUMBER("is_float", size == 4)));
}

/* Whether a result that is not finite would make that of the operation which takes it so too. */
static bool shows_in_parent(const struct node *node) {
    const struct node *operand = node->parent && without_splat(node->parent) == node ? node->parent : node;
    const struct node *parent = operand->parent;
    if (!tests_floats(node) || !parent || !tests_floats(parent)) return false;
    if (parent->kind == NODE_BUILTIN) return g_regex_match_simple("^(fma|mad|sqrt|dot)$", parent->name, 0, 0);
    return arithmetic_sign(parent) && (arithmetic_sign(parent) != '/' || operand == parent->kids[0]);
}

/* Whether its tests are left to the operation that takes it. */
static bool is_tested_later(const struct node *node) { return may_be_fused(node) || shows_in_parent(node); }

static const char *result_of(const struct printer *printer, struct node *node, int lane) {
    if (is_tested_later(node)) return lane_of(printer, node, lane);
    return filled_in("held_component",
                     HOLES(NUMBER("id", node->id), TEXT("component", component_of(node->type, lane))));
}

static void put_test(struct printer *printer, struct node *node, int lane) {
    const struct site *site = node->operation;
    const char *bits[3] = {"0", "0", "0"}, *worst = "0U";
    for (int i = 0, count = 0; i < node->count && count < 3; i++) {
        struct node *operand = node->kids[i];
        if (component_type(operand)->kind != TYPE_FLOAT) continue;
        for (int each = 0; each < (site->facts.operand_count ? 1 : lane_count(operand->type)); each++) {
            bits[count] = bits_of(lane_of(printer, operand, site->facts.operand_count ? lane : each), site->facts.size);
            worst = filled_in("worse",
                              HOLES(TEXT("worst", worst), TEXT("bits", bits[count]), NUMBER("size", site->facts.size)));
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
                       TEXT("result_bits", bits_of(result, result_size))));
}

/* A store has no value, and is tested by what it stores. */
static void put_each_test(struct printer *printer, const struct node *node) {
    for (int lane = 0; lane < lane_count((node->type->kind == TYPE_VOID ? node->kids[0] : node)->type); lane++)
        put_test(printer, node->operation->node, lane);
}

static bool has_tests_within(const struct node *node) {
    for (int i = 0; !node->operation && i < node->count; i++)
        if (may_be_fused(node->kids[i]) && has_tests_within(node->kids[i])) return true;
    return node->operation;
}

bool has_tests(const struct node *node) { return has_tests_within(node) && !is_tested_later(node); }

static void put_chain(struct printer *printer, const struct node *node) {
    for (int i = 0; i < node->count; i++) {
        const struct node *operand = without_splat(node->kids[i]);
        if (is_tested_later(operand)) put_chain(printer, operand);
    }
    if (node->operation)
        put_template(
            printer, "tested",
            HOLES(TEXT("switches", switches_of(printer, node->operation)), PRINTED("test", put_each_test, node)));
}

/* How many words of 64 bits a vector is taken as; 0 if it has fewer than two, or padding. */
static int words_in(const struct type *type) {
    return type->kind == TYPE_VECTOR && type->count != 3 && type->size >= 16 ? (int)type->size / 8 : 0;
}

static void put_each_part(struct printer *printer, const struct node *node) {
    for (int part = 0; part < (words_in(node->type) ? words_in(node->type) : lane_count(node->type)); part++)
        put_template(printer, "part_of_carries", HOLES(TEXT("component", component_of(node->type, part))));
}

void put_tests(struct printer *printer, const struct node *node) {
    if (!has_tests(node)) return;
    int64_t size = component_type(node)->size;
    bool is_vector = node->type->kind == TYPE_VECTOR;
    put_template(printer, tests_floats(node) && !node->type->is_gnu_vector ? "unless_finite" : "chain",
                 HOLES(PRINTED("tests", put_chain, node), PRINTED("each_part", put_each_part, node),
                       NUMBER("words", words_in(node->type)), NUMBER("id", node->id), NUMBER("size", size),
                       NUMBER("is_vector", is_vector), NUMBER("lanes", lane_count(node->type)),
                       TEXT("Bits", size == 2   ? "ushort"
                                    : size == 4 ? "uint"
                                                : "ulong")));
}

void put_keeping(struct printer *printer, const struct node *node) {
    if (node->is_kept) put_template(printer, "keep", HOLES(NUMBER("id", node->id)));
}

void put_kept_variables(struct printer *printer, const struct function *function) {
    EACH (struct node, node, function->nodes)
        if (node->is_kept) put_template(printer, "kept_variable", HOLES(TYPE("T", node->type), NUMBER("id", node->id)));
}
