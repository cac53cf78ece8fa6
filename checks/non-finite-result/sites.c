/* No operation on floats may make a NaN from operands that are none, or an infinity from finite ones. */
#include "rewriter/analyse/builtins.h"
#include "rewriter/analyse/preconditions.h"

static bool is_called(const struct node *node, const char *pattern) {
    static GHashTable *compiled;
    if (node->kind != NODE_BUILTIN) return false;
    if (!compiled) compiled = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(compiled, pattern))
        g_hash_table_insert(compiled, (void *)pattern, g_regex_new(pattern, G_REGEX_ANCHORED, 0, NULL));
    return g_regex_match(g_hash_table_lookup(compiled, pattern), node->name, 0, NULL);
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

/* A bit for each clsan_grade. */
enum { INFINITE = 1 << 1, NOT_A_NUMBER = 1 << 2 };

/* What a test tells from a number. */
static int grades_tested(const struct node *node) {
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

static int grades_tested_in(const struct function *function, const struct variable *variable, const struct node *after);

/* Those for which the node tests an operand, itself or in the helper that it calls. */
static int grades_tested_of(const struct node *node, int position) {
    static GHashTable *known; /* for each parameter, one more than its grades */
    if (node->kind != NODE_CALL) return grades_tested(node);
    if (!known) known = g_hash_table_new(NULL, NULL);
    struct variable *parameter = node->callee->parameters->pdata[position];
    if (!g_hash_table_contains(known, parameter))
        g_hash_table_insert(known, parameter, GINT_TO_POINTER(1 + grades_tested_in(node->callee, parameter, NULL)));
    return GPOINTER_TO_INT(g_hash_table_lookup(known, parameter)) - 1;
}

/* Those for which the function tests the variable after a node, or anywhere if that is NULL. */
static int grades_tested_in(const struct function *function, const struct variable *variable,
                            const struct node *after) {
    int grades = 0;
    EACH (struct node, node, function->nodes) {
        for (int i = 0; i < node->count; i++) {
            int more = grades_tested_of(node, i);
            if (more && node_mentions(node->kids[i], variable) &&
                (!after || node->last >= after->last || share_a_loop(after, node)))
                grades |= more;
        }
    }
    return grades;
}

static int grades_expected(const struct kernel *kernel, const struct function *function, const struct node *node);

/* Those that every caller expects of the function's result. */
static int grades_returned(const struct kernel *kernel, const struct function *callee) {
    static GHashTable *known; /* for each function, one more than its grades */
    if (!known) known = g_hash_table_new(NULL, NULL);
    if (g_hash_table_contains(known, callee)) return GPOINTER_TO_INT(g_hash_table_lookup(known, callee)) - 1;
    int grades = INFINITE | NOT_A_NUMBER;
    EACH_NODE (call, kernel)
        if (call->kind == NODE_CALL && call->callee == callee) grades &= grades_expected(kernel, function, call);
    g_hash_table_insert(known, (void *)callee, GINT_TO_POINTER(1 + grades));
    return grades;
}

/* The grades for which the program goes on to test the value, or the variable or array that it goes into. It expects
 * those. */
static int grades_expected(const struct kernel *kernel, const struct function *function, const struct node *node) {
    int grades = 0;
    for (; !is_access(node) && node->kind != NODE_DEFINE && component_type(node)->kind == TYPE_FLOAT;
         node = node->parent)
        for (int i = 0; i < node->parent->count; i++)
            if (node->parent->kids[i] == node) grades |= grades_tested_of(node->parent, i);
    if (node->kind == NODE_RETURN) return grades | grades_returned(kernel, function);
    const struct node *target = is_access(node) ? node->kids[0] : node;
    while (is_access(node) && !target->variable && target->count) target = target->kids[0];
    return grades | (target->variable ? grades_tested_in(function, target->variable, node) : 0);
}

/* What is too large for a half becomes an infinity, unless it is rounded towards zero. */
static struct site *require_half(struct site_search *search, const struct node *store) {
    bool goes_up = g_str_has_suffix(store->name, "_rtp"), goes_down = g_str_has_suffix(store->name, "_rtn");
    if (g_str_has_suffix(store->name, "_rtz")) return NULL;
    return REQUIRE_TEST(search, NUMBER("expected", 0), NUMBER("stores_half", true), NUMBER("goes_up", goes_up),
                        NUMBER("goes_down", goes_down));
}

void find_non_finite_result(struct site_search *search, struct node *node) {
    bool stores_half = is_called(node, "vstorea?_half") && is_builtin(node, BUILTIN_VECTOR_STORE);
    if (!stores_half && (component_type(node)->kind != TYPE_FLOAT || !may_make_one(node) || is_literal(node))) return;
    int64_t size = 0, count = 0;
    for (int i = 0; i < node->count; i++) {
        const struct type *type = component_type(node->kids[i]);
        if (type->kind == TYPE_FLOAT) size = MAX(size, type->size), count++;
    }
    if (!count) return;
    int expected = grades_expected(search->kernel, search->function, node);
    struct site *site = stores_half ? require_half(search, node)
                                    : REQUIRE_TEST(search, NUMBER("expected", expected), NUMBER("stores_half", false));
    if (!site) return;
    site->facts.size = size;
    site->facts.operand_count = is_called(node, "dot|cross|(fast_)?(length|distance|normalize)") ? 0 : MIN(count, 3);
    site->name = node->kind == NODE_BUILTIN ? node->name : NULL;
}
