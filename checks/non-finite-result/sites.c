/* No operation on floats may make a NaN from operands that are none, or an infinity from finite ones. */
#include "rewriter/analyse/builtins.h"
#include "rewriter/analyse/preconditions.h"

static bool is_called(const struct node *node, const char *pattern) {
    return node->kind == NODE_BUILTIN && g_regex_match_simple(pattern, node->name, G_REGEX_ANCHORED, 0);
}

static bool may_make_one(const struct node *node) {
    if (node->kind == NODE_CAST) return component_type(node)->size < component_type(node->kids[0])->size;
    if (node->kind != NODE_BUILTIN) return node->count == 2 && arithmetic_sign(node);
    return (is_builtin(node, BUILTIN_PURE) || is_builtin(node, BUILTIN_SECOND_RESULT)) &&
           !is_called(
               node, "((bit)?select|shuffle2?|f?(min|max)|clamp|fabs|floor|ceil|trunc|round|rint|copysign|sign|step)$");
}

/* 1.0f / 0.0f is how some programs, and some drivers' headers, write an infinity. */
static bool is_literal(const struct node *node) {
    for (int i = 0; i < node->count; i++)
        if (!is_literal(node->kids[i])) return false;
    return !node->is_lvalue && node->kind != NODE_CALL && (node->kind != NODE_BUILTIN || node->count);
}

/* What a test tells from a number: a bit for each clsan_grade. */
static int grades_tested(const struct node *node) {
    enum { INFINITE = 1 << 1, NOT_A_NUMBER = 1 << 2 };
    if (is_called(node, "(__builtin_)?is(finite|normal)")) return INFINITE | NOT_A_NUMBER;
    if (is_called(node, "(__builtin_)?isinf")) return INFINITE;
    bool compares = node->kind == NODE_BINARY && (node->op == CXBinaryOperator_NE || node->op == CXBinaryOperator_EQ);
    const struct node *left = compares && node->kids[0]->kind == NODE_LOAD ? node->kids[0]->kids[0] : NULL;
    bool with_itself = left && left->variable && node->kids[1]->kind == NODE_LOAD &&
                       node->kids[1]->kids[0]->variable == left->variable;
    return with_itself || is_called(node, "(__builtin_)?isnan") ? NOT_A_NUMBER : 0;
}

static bool share_a_loop(const struct node *a, const struct node *b) {
    for (; a; a = a->parent)
        if (a->kind == NODE_LOOP && node_within(b, a)) return true;
    return false;
}

/* The grades for which the program goes on to test the value, or the variable or array that it goes into. It expects
 * those. */
static int grades_expected(const struct function *function, const struct node *node) {
    while (!is_access(node) && node->kind != NODE_DEFINE && component_type(node)->kind == TYPE_FLOAT)
        node = node->parent;
    int grades = grades_tested(node);
    const struct node *target = is_access(node) ? node->kids[0] : node;
    while (is_access(node) && !target->variable && target->count) target = target->kids[0];
    EACH (struct node, other, function->nodes)
        if (target->variable && grades_tested(other) && node_mentions(other, target->variable) &&
            (other->last >= node->last || share_a_loop(node, other)))
            grades |= grades_tested(other);
    return grades;
}

void find_non_finite_result(struct site_search *search, struct node *node) {
    if (component_type(node)->kind != TYPE_FLOAT || !may_make_one(node) || is_literal(node)) return;
    int64_t size = 0, count = 0;
    for (int i = 0; i < node->count; i++) {
        const struct type *type = component_type(node->kids[i]);
        if (type->kind == TYPE_FLOAT) size = MAX(size, type->size), count++;
    }
    struct site *site =
        count ? REQUIRE_TEST(search, NUMBER("expected", grades_expected(search->function, node))) : NULL;
    if (!site) return;
    site->facts.size = size;
    site->facts.operand_count = is_called(node, "dot|cross|(fast_)?(length|distance|normalize)") ? 0 : MIN(count, 3);
    site->name = node->kind == NODE_BUILTIN ? node->name : NULL;
}
