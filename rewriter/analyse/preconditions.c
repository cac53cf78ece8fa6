#include "rewriter/analyse/preconditions.h"

#include "rewriter/analyse/sites.h"

#include <string.h>

#define FINDER_OF_VALUE(symbol) find_##symbol
#define FINDER_OF_MEMORY(symbol) NULL
#define FINDER_OF_RACE(symbol) NULL
#define FINDER_ON_HOST(symbol) NULL

static void (*const finders[KIND_COUNT])(struct site_search *search, struct node *node) = {
#define KIND(constant, symbol, name, severity, state, where, meaning) FINDER_##where(symbol),
#include "common/kinds.def"
#undef KIND
};

/* The compiler must be able to evaluate it, so it has to stay as it is. */
static bool is_static(const struct node *node) {
    for (const struct node *part = node; part->parent; part = part->parent)
        if (part->parent->kind == NODE_CASE && part != part->parent->kids[part->parent->count - 1]) return true;
    return is_static_initialiser(node);
}

static bool surely_holds(const struct node *operand, const struct site_facts *facts) {
    while (operand->kind == NODE_CAST && operand->type->kind == TYPE_VECTOR && type_is_integer(operand->kids[0]->type))
        operand = operand->kids[0];
    if (!facts->excludes && facts->least <= 0 && is_surely_below(operand, facts->most + 1)) return true;
    if (!operand->is_constant || operand->is_drivers_own) return false;
    return (operand->value >= facts->least && operand->value <= facts->most) != (facts->excludes != 0);
}

static struct site *add_value_site(struct site_search *search, struct site site) {
    site.facts.kind = SITE_VALUE;
    site.facts.check = search->kind;
    return add_site(search->kernel, search->function, search->node, site);
}

static struct site *require(struct site_search *search, struct node *operand, struct site site) {
    if (is_static(search->node)) return NULL;
    if (!type_is_wide_integer(operand->type) &&
        (!type_is_integer(component_type(operand)) || surely_holds(operand, &site.facts)))
        return NULL;
    site.next = operand->preconditions;
    return operand->preconditions = add_value_site(search, site);
}

struct site *require_inside(struct site_search *search, struct node *operand, int64_t least, int64_t most) {
    return require(search, operand, (struct site){.facts = {.least = least, .most = most}});
}

struct site *require_outside(struct site_search *search, struct node *operand, int64_t least, int64_t most,
                             int64_t replacement) {
    return require(
        search, operand,
        (struct site){.facts = {.least = least, .most = most, .excludes = true}, .replacement = replacement});
}

char arithmetic_sign(const struct node *node) {
    if (node->kind == NODE_UNARY) return node->op == CXUnaryOperator_Minus ? '-' : 0;
    if (node->kind != NODE_BINARY && node->kind != NODE_UPDATE) return 0;
    switch (node->op) {
    case CXBinaryOperator_Add: return '+';
    case CXBinaryOperator_Sub: return '-';
    case CXBinaryOperator_Mul: return '*';
    case CXBinaryOperator_Div: return '/';
    case CXBinaryOperator_Rem: return '%';
    default: return 0;
    }
}

static bool passes_on(const struct node *node) {
    if (node->kind == NODE_CAST) return !strcmp(node->type->name, node->kids[0]->type->name);
    if (node->kind == NODE_BINARY) return node->op == CXBinaryOperator_Comma;
    return node->kind == NODE_UNARY && (node->op == CXUnaryOperator_Minus || node->op == CXUnaryOperator_Plus);
}

bool may_be_fused(const struct node *node) {
    const struct node *product = node, *sum = node->parent;
    while (passes_on(product)) product = product->kids[product->count - 1];
    for (; sum && passes_on(sum); node = sum, sum = sum->parent)
        if (node != sum->kids[sum->count - 1]) return false;
    return product->kind == NODE_BINARY && product->op == CXBinaryOperator_Mul &&
           component_type(product)->kind == TYPE_FLOAT && sum &&
           (applies_operator(sum, CXBinaryOperator_Add) || applies_operator(sum, CXBinaryOperator_Sub));
}

struct node *without_splat(struct node *operand) {
    bool is_splat = operand->kind == NODE_CAST && !operand->is_explicit && operand->type->kind == TYPE_VECTOR &&
                    operand->kids[0]->type->kind != TYPE_VECTOR;
    return is_splat ? operand->kids[0] : operand;
}

static bool is_number(const struct node *node) {
    return type_is_integer(component_type(node)) || component_type(node)->kind == TYPE_FLOAT;
}

static void keep_operands(struct node *node) {
    for (int i = node->kind == NODE_BINARY && passes_on(node); i < node->count; i++) {
        struct node *operand = without_splat(node->kids[i]);
        if (may_be_fused(operand)) keep_operands(operand);
        else operand->is_kept = is_number(operand) && !operand->is_constant;
    }
}

struct site *require_test(struct site_search *search, const struct hole *holes, size_t size) {
    struct node *node = search->node;
    if (is_static(node) || node->is_constant) return NULL;
    if (node->kind == NODE_UPDATE) insist_on_site(search->kernel, search->function, node);
    keep_operands(node);
    return node->operation = add_value_site(
               search, (struct site){.facts.sign = arithmetic_sign(node), .holes = g_memdup2(holes, size)});
}

void leave_untested(struct site_search *search) {
    if (!is_static(search->node)) search->kernel->traits.untested_kinds |= (word)KIND_BIT(search->kind);
}

void report_always(struct site_search *search, struct source_place place, const char *name) {
    search->kernel->traits.has_certain_faults = true;
    add_value_site(search,
                   (struct site){.facts.is_certain = true, .name = name, .place = g_memdup2(&place, sizeof place)});
}

void find_preconditions(struct kernel *kernel, kind_set kinds) {
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        if (!finders[kind] || !(kinds & KIND_BIT(kind))) continue;
        EACH_NODE (node, kernel) finders[kind](&(struct site_search){kernel, function, node, kind}, node);
    }
}
