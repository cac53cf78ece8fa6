#include "rewriter/analyse/preconditions.h"

#include "rewriter/analyse/sites.h"

#define FINDER_OF_VALUE(symbol) find_##symbol
#define FINDER_OF_MEMORY(symbol) NULL
#define FINDER_OF_RACE(symbol) NULL
#define FINDER_ON_HOST(symbol) NULL

static void (*const finders[KIND_COUNT])(struct site_search *search, struct node *node) = {
#define KIND(constant, symbol, name, severity, state, where, meaning) FINDER_##where(symbol),
#include "common/kinds.def"
#undef KIND
};

struct site_search {
    struct kernel *kernel;
    struct function *function;
    struct node *node;
    enum kind kind;
};

/* The compiler must be able to evaluate it, so it has to stay as it is. */
static bool is_static(const struct node *node) {
    for (; node->parent; node = node->parent) {
        if (node->parent->kind == NODE_CASE && node != node->parent->kids[node->parent->count - 1]) return true;
        if (node->kind == NODE_DEFINE && node->type->space != AS_PRIVATE && node->type->space != AS_NONE) return true;
    }
    return false;
}

static bool surely_holds(const struct node *operand, const struct site_facts *facts) {
    while (operand->kind == NODE_CAST && operand->type->kind == TYPE_VECTOR && type_is_integer(operand->kids[0]->type))
        operand = operand->kids[0];
    if (!operand->is_constant || operand->is_drivers_own) return false;
    return (operand->value >= facts->least && operand->value <= facts->most) != (facts->excludes != 0);
}

static void require(struct site_search *search, struct node *operand, struct site site) {
    if (!type_is_integer(component_type(operand)) || surely_holds(operand, &site.facts) || is_static(search->node))
        return;
    site.facts.kind = SITE_VALUE;
    site.facts.check = search->kind;
    site.next = operand->preconditions;
    operand->preconditions = add_site(search->kernel, search->function, search->node, site);
}

void require_inside(struct site_search *search, struct node *operand, int64_t least, int64_t most) {
    require(search, operand, (struct site){.facts = {.least = least, .most = most}});
}

void require_outside(struct site_search *search, struct node *operand, int64_t least, int64_t most,
                     int64_t replacement) {
    require(search, operand,
            (struct site){.facts = {.least = least, .most = most, .excludes = true}, .replacement = replacement});
}

void find_preconditions(struct kernel *kernel, kind_set kinds) {
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        if (!finders[kind] || !(kinds & KIND_BIT(kind))) continue;
        EACH_NODE (node, kernel) finders[kind](&(struct site_search){kernel, function, node, kind}, node);
    }
}
