/* The state machine cannot jump into an expression. So the suspend points in one are printed ahead of its statement,
 * and with them, in clang's order, whatever the expression evaluates first. Operators stay where they were, so that the
 * compiler converts and fuses as it did. */
#include "rewriter/emit/printer.h"

const char *early_value(const struct printer *printer, const struct node *node) {
    return printer->inlining ? g_hash_table_lookup(printer->inlining->early, node) : NULL;
}

void mark_early(struct printer *printer, const struct node *node, const char *name) {
    g_hash_table_insert(printer->inlining->early, (void *)node,
                        node->type->kind == TYPE_VOID ? "((void)0)" : (void *)name);
}

static void put_for(struct printer *printer, const char *template, const struct node *node, const struct hole *own) {
    put_template(printer, template,
                 HOLES(MORE(own), TYPE("T", node->type), NUMBER("has_result", node->type->kind != TYPE_VOID),
                       NUMBER("is_pointer", node->type->kind == TYPE_POINTER)));
}

static const char *declare_early(struct printer *printer, const struct node *node) {
    const char *name = g_strdup_printf("clsan_early%d_%d", printer->inlining->number, node->id);
    put_for(printer, "early", node, HOLES(TEXT("name", name)));
    return name;
}

/* Makes `value` that of `node`, which is called `name`. */
static void set_early(struct printer *printer, const struct node *node, const char *name, const struct node *value) {
    bool is_truth = node != value && node->kind == NODE_BINARY && node->op != CXBinaryOperator_Comma;
    put_for(printer, "set_early", node,
            HOLES(TEXT("name", name), NODE("value", value), PROVENANCE("object", value), NUMBER("is_truth", is_truth),
                  PRINTED("ahead", put_ahead, node == value ? NULL : value)));
}

/* Whether it reads nothing and changes nothing itself, so that it can wait once its operands are evaluated. */
static bool can_wait(const struct node *node) {
    switch (node->kind) {
    case NODE_LOAD:
        return node->type->kind == TYPE_IMAGE || node->type->kind == TYPE_SAMPLER || node->type->kind == TYPE_BLOCK;
    case NODE_ASSIGN:
    case NODE_UPDATE:
    case NODE_CALL:
    case NODE_BUILTIN:
    case NODE_STATEMENTS: return false;
    default: return !is_sequenced(node);
    }
}

void evaluate_now(struct printer *printer, const struct node *node) {
    if (node->is_constant || early_value(printer, node)) return;
    if (can_wait(node)) {
        for (int i = 0; i < node->count; i++) evaluate_now(printer, node->kids[i]);
        return;
    }
    const char *name = declare_early(printer, node);
    set_early(printer, node, name, node);
    mark_early(printer, node, name);
}

static void put_choice(struct printer *printer, const struct node *node, const char *name) {
    const struct node *test = node->kids[0];
    bool is_short = node->kind == NODE_CONDITIONAL && node->count == 2;
    if (is_short) evaluate_now(printer, test);
    if (node->kind == NODE_BINARY) put(printer, " %s = %d;", name, node->op == CXBinaryOperator_LOr);
    put(printer, node->kind == NODE_BINARY && node->op == CXBinaryOperator_LOr ? " if (!(%s)) {" : " if (%s) {",
        text_of(printer, put_node, test));
    set_early(printer, node, name, node->kids[!is_short]);
    put(printer, " }");
    if (node->kind == NODE_BINARY) return;
    put(printer, " else {");
    set_early(printer, node, name, node->kids[node->count - 1]);
    put(printer, " }");
}

static void put_sequenced(struct printer *printer, const struct node *node) {
    const char *name = declare_early(printer, node);
    if (node->kind == NODE_BINARY && node->op == CXBinaryOperator_Comma) {
        put_machine_statement(printer, node->kids[0]);
        set_early(printer, node, name, node->kids[1]);
    } else {
        put_ahead(printer, node->kids[0]);
        put_choice(printer, node, name);
    }
    mark_early(printer, node, name);
}

static void put_statements(struct printer *printer, const struct node *node) {
    const struct node *block = node->kids[0];
    const char *name = declare_early(printer, node);
    put(printer, " {");
    for (int i = 0; i < block->count; i++) {
        if (i + 1 < block->count || node->type->kind == TYPE_VOID) put_machine_statement(printer, block->kids[i]);
        else set_early(printer, node, name, block->kids[i]);
    }
    put(printer, " }");
    mark_early(printer, node, name);
}

/* An assignment evaluates its right side first, unless it copies a struct. */
static const struct node *operand_in_order(const struct node *node, int position) {
    bool is_reversed = (node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE) && node->type->kind != TYPE_RECORD;
    return node->kids[is_reversed ? node->count - 1 - position : position];
}

void put_ahead(struct printer *printer, const struct node *node) {
    if (!node || !node->has_barriers || early_value(printer, node)) return;
    int last = node->count - 1;
    while (last >= 0 && !operand_in_order(node, last)->has_barriers) last--;
    if (node->kind == NODE_STATEMENTS) put_statements(printer, node);
    else if (is_sequenced(node) && last > 0) put_sequenced(printer, node);
    else {
        for (int i = 0; i <= last; i++) {
            put_ahead(printer, operand_in_order(node, i));
            if (i < last) evaluate_now(printer, operand_in_order(node, i));
        }
        if (is_suspend_point(node)) put_suspend_point(printer, node);
    }
}
