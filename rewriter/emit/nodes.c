/* Decides how each node is printed. */
#include "rewriter/emit/marks.h"

/* Shared variables are known to look-ups from their declaration, as another work-item may have taken their address. A
 * kernel that is called has its constants in front of it, and its local variables in its caller (see names.c). */
static void put_declaration(struct printer *printer, const struct node *node) {
    for (int i = 0; i < node->count; i++) put_before_definition(printer, node->kids[i]);
    if (node->count && node->kids[0]->variable->borrowed >= 0) put(printer, " typedef ");
    if (!is_moved_out(printer->kernel, node)) put_plain(printer, node);
    for (int i = 0; i < node->count; i++) {
        const struct variable *variable = node->kids[i]->variable;
        put_after_definition(printer, node->kids[i]);
        if (variable->lookup < 0 || variable->facts.space == AS_PRIVATE) continue;
        put_known(printer, variable);
        put(printer, ";");
    }
}

const char *reached_as(const struct variable *variable, const char *name) {
    bool is_own_local = variable->type->space == AS_LOCAL && variable->parameter < 0 && variable->borrowed < 0;
    return is_own_local ? filled_in("local_variable", HOLES(TEXT("name", name))) : name;
}

static void put_variable(struct printer *printer, const struct node *node) {
    if (node->variable->type->space != AS_LOCAL) put_plain(printer, node);
    else put(printer, " %s", reached_as(node->variable, text_of(printer, put_plain, node)));
}

static node_printer *printer_for(const struct printer *printer, const struct node *node) {
    bool has_site = node->count && is_checked(printer, node->kids[0]);
    switch (node->kind) {
    case NODE_VARIABLE: return put_variable;
    case NODE_LOAD: return has_site ? put_load : put_plain;
    case NODE_ASSIGN: return has_site ? put_store : put_plain;
    case NODE_UPDATE: return has_site ? put_update : put_plain;
    case NODE_TEMPORARY: return put_temporary_object;
    case NODE_CLOSURE: return put_closure;
    case NODE_CALL: return put_call;
    case NODE_BUILTIN: return put_builtin;
    case NODE_RETURN: return put_return;
    case NODE_DECLARATION: return put_declaration;
    case NODE_DEFINE: return put_definition;
    case NODE_GOTO:
    case NODE_LABEL: return printer->inlining ? put_jump : put_plain;
    default: return put_plain;
    }
}

static void put_early_value(struct printer *printer, const struct node *node) {
    put(printer, " %s", early_value(printer, node));
}

static void put_by_kind(struct printer *printer, const struct node *node) {
    if (!put_provenance_change(printer, node)) printer_for(printer, node)(printer, node);
}

static void put_unpinned(struct printer *printer, const struct node *node) {
    const char *name = early_value(printer, node);
    if (node->kind == NODE_VARIABLE && printer->inlining)
        name = g_hash_table_lookup(printer->inlining->aliases, node->variable);
    if (is_held(printer, node) && printer->noting != node)
        put_held(printer, name ? put_early_value : put_by_kind, node);
    else if (name) put(printer, " %s", name);
    else put_by_kind(printer, node);
}

static bool is_counted(const struct node *loop) {
    const struct node *test = loop->test ? without_casts(loop->test) : NULL;
    if (!test || !loop->step || loop->step->kind != NODE_UPDATE || test->kind != NODE_BINARY) return false;
    const struct node *counter = without_casts(test->kids[0]);
    return test->op >= CXBinaryOperator_LT && test->op <= CXBinaryOperator_GE && counter->kind == NODE_LOAD &&
           counter->kids[0]->variable && counter->kids[0]->variable == loop->step->kids[0]->variable;
}

/* A loop that ends on what it loads may never end on the zeros that loads out of bounds give, and its finding never be
 * read. */
static bool may_run_away(const struct node *loop) {
    return loop->kind == NODE_LOOP && !loop->synchronises && !is_counted(loop);
}

/* Whether the statement's tokens stop short of its semicolon. */
static bool lacks_semicolon(const struct unit *unit, const struct node *node) {
    if (node->kind == NODE_DECLARATION) return false;
    if (node->kind == NODE_BLOCK && (!node->count || token_is(unit_token(unit, node->first), "{"))) return false;
    bool ends_in_statement = node->kind == NODE_BLOCK || node->kind == NODE_IF || node->kind == NODE_SWITCH ||
                             node->kind == NODE_CASE || node->kind == NODE_LABEL ||
                             (node->kind == NODE_LOOP && !node->tests_last);
    return !ends_in_statement || lacks_semicolon(unit, node->kids[node->count - 1]);
}

static bool is_arm(const struct node *node) {
    const struct node *parent = node->parent;
    if (!parent) return false;
    return parent->kind == NODE_IF || parent->kind == NODE_SWITCH ? node != parent->kids[0] : node == parent->body;
}

/* Each way out of code that has barriers is pinned, so that the work-items that its branches part are together again
 * before they take it. analyse/shapes.c says why. */
void put_node(struct printer *printer, const struct node *node) {
    if (node->parent && node == node->parent->body && may_run_away(node->parent))
        put_template(printer, "unless_runaway", NULL);
    bool may_pin = printer->function->synchronises && !printer->inlining;
    bool is_jump =
        may_pin && (node->kind == NODE_BREAK || node->kind == NODE_CONTINUE) && jump_target(node)->synchronises;
    if (may_pin && node->kind == NODE_CASE && node->parent && node->parent->kind == NODE_BLOCK &&
        node->parent->synchronises)
        put(printer, " CLSAN_PIN;");
    if (!is_jump && !(may_pin && node->synchronises && is_arm(node))) put_unpinned(printer, node);
    else
        put_template(printer, "pinned",
                     HOLES(PRINTED("statement", put_unpinned, node), NUMBER("is_jump", is_jump),
                           NUMBER("lacks_semicolon", lacks_semicolon(printer->function->unit, node))));
}
