/* Decides how each node is printed, and prints calls and returns. */
#include "rewriter/emit/printer.h"

void put_function_name(struct printer *printer, const struct function *function) {
    put(printer, "clsan_f%d_%s", function->id, function->declaration->name);
}

static bool has_call(const struct node *node) {
    for (int i = 0; i < node->count; i++)
        if (has_call(node->kids[i])) return true;
    return node->kind == NODE_CALL;
}

/* Arguments are evaluated in no set order. One goes ahead of the call if its object is not settled, or if it makes a
 * call of its own, which would pass other objects. */
static bool goes_ahead(const struct node *argument) {
    return has_call(argument) || (argument->type->kind == TYPE_POINTER && !origin_is_settled(argument));
}

bool takes_object(const struct function *function, const struct variable *parameter) {
    return type_has_origin(parameter->type) && (function->has_sites || function->result->kind == TYPE_POINTER);
}

/* Objects are passed in the context, so that a call needs no memory of its own. */
static void put_passing(struct printer *printer, const struct node *call) {
    for (int i = 0; i < call->count; i++)
        if (goes_ahead(call->kids[i]))
            put(printer, "%T clsan_g%d = (%N); ", call->kids[i]->type, call->kids[i]->id, call->kids[i]);
    word passed = 0;
    for (int i = 0; i < call->count; i++)
        if (takes_object(call->callee, call->callee->parameters->pdata[i]))
            put(printer, "clsan->passed[%l] = %O; ", passed++, call->kids[i]);
    printer->kernel->traits.most_passed = MAX(printer->kernel->traits.most_passed, passed);
}

static void put_call(struct printer *printer, const struct node *call) {
    const void *inlined = printer->inlining ? g_hash_table_lookup(printer->inlining->results, call) : NULL;
    if (inlined) {
        if (call->type->kind == TYPE_POINTER)
            put(printer, "clsan->returned = clsan_returned%d, ", GPOINTER_TO_INT(inlined));
        put(printer, call->type->kind == TYPE_VOID ? "((void)0)" : " clsan_result%d", GPOINTER_TO_INT(inlined));
        return;
    }
    bool passes = false;
    EACH (struct variable, parameter, call->callee->parameters) passes |= takes_object(call->callee, parameter);
    put(printer, passes ? "({" : " ");
    if (passes) put_passing(printer, call);
    put_function_name(printer, call->callee);
    put(printer, "(clsan");
    for (int i = 0; i < call->count; i++) {
        if (passes && goes_ahead(call->kids[i])) put(printer, ", clsan_g%d", call->kids[i]->id);
        else put(printer, ", (%N)", call->kids[i]);
    }
    put(printer, passes ? ");})" : ")");
}

static void put_return(struct printer *printer, const struct node *node) {
    const struct node *value = node->count ? node->kids[0] : NULL;
    const struct type *type = printer->function->result;
    bool is_entry = printer->function == printer->kernel->entry;
    if (!is_entry && !printer->inlining && type->kind != TYPE_POINTER) {
        put_plain(printer, node);
        return;
    }
    put(printer, " do { ");
    if (value && type->kind == TYPE_VOID) put(printer, "(%N); ", value);
    if (printer->inlining) {
        int number = printer->inlining->number;
        if (value && type->kind != TYPE_VOID) put(printer, "clsan_result%d = (%N); ", number, value);
        if (value && type->kind == TYPE_POINTER) put(printer, "clsan_returned%d = %O; ", number, value);
        put(printer, "goto clsan_done%d;", number);
    } else if (is_entry) put(printer, "clsan_end(clsan); return;");
    else put(printer, "%T clsan_result = (%N); clsan->returned = %O; return clsan_result;", type, value, value);
    put(printer, " } while (0)");
}

/* Shared variables are known to look-ups from their declaration, as another work-item may have taken their address. */
static void put_declaration(struct printer *printer, const struct node *node) {
    put_plain(printer, node);
    for (int i = 0; i < node->count; i++) {
        const struct variable *variable = node->kids[i]->variable;
        if (variable->lookup < 0 || variable->facts.space == AS_PRIVATE) continue;
        put_known(printer, variable);
        put(printer, ";");
    }
}

static void put_shift(struct printer *printer, const struct node *node) {
    put(printer, "((%N) %s%s ", node->kids[0], node->op == CXBinaryOperator_Shl ? "<<" : ">>",
        node->kind == NODE_UPDATE ? "=" : "");
    put_shift_count(printer, node);
    put(printer, ")");
}

/* A function that is printed in place twice must not have the same labels. */
static void put_jump(struct printer *printer, const struct node *node) {
    const char *label = token_text(unit_token(printer->function->unit, node->first + (node->kind == NODE_GOTO)));
    if (node->kind == NODE_GOTO) put(printer, " goto clsan_label%d_%s", printer->inlining->number, label);
    else put(printer, " clsan_label%d_%s: ", printer->inlining->number, label);
    if (node->kind == NODE_LABEL && !node->has_barriers) put(printer, "%N", node->kids[0]);
}

static bool is_counted(const struct node *loop) {
    const struct node *test = loop->test ? without_casts(loop->test) : NULL;
    if (!test || !loop->step || loop->step->kind != NODE_UPDATE || test->kind != NODE_BINARY) return false;
    const struct node *counter = without_casts(test->kids[0]);
    return test->op >= CXBinaryOperator_LT && test->op <= CXBinaryOperator_GE && counter->kind == NODE_LOAD &&
           counter->kids[0]->variable && counter->kids[0]->variable == loop->step->kids[0]->variable;
}

/* A loop that ends on what it loads may never end on the zeros that stray loads give, and its finding never be read. */
static bool may_run_away(const struct node *loop) {
    return loop->kind == NODE_LOOP && !loop->has_barriers && !is_counted(loop);
}

void put_node(struct printer *printer, const struct node *node) {
    if (node->parent && node == node->parent->body && may_run_away(node->parent))
        put(printer, " if (clsan_gives_up(clsan)) break; else ");
    if (put_origin_change(printer, node)) return;
    bool is_checked = node->count && node->kids[0]->site;
    const char *alias = node->kind == NODE_VARIABLE && printer->inlining
                            ? g_hash_table_lookup(printer->inlining->aliases, node->variable)
                            : NULL;
    if (alias) put(printer, " %s", alias);
    else if (node->kind == NODE_LOAD && is_checked) put_load(printer, node);
    else if (node->kind == NODE_ASSIGN && is_checked) put_store(printer, node);
    else if (node->kind == NODE_UPDATE && is_checked) put_update(printer, node);
    else if (node->site && node->site->facts.kind == SITE_SHIFT) put_shift(printer, node);
    else if (node->kind == NODE_CALL) put_call(printer, node);
    else if (node->kind == NODE_BUILTIN) put_builtin(printer, node);
    else if (node->kind == NODE_RETURN) put_return(printer, node);
    else if (node->kind == NODE_DECLARATION) put_declaration(printer, node);
    else if (printer->inlining && (node->kind == NODE_GOTO || node->kind == NODE_LABEL)) put_jump(printer, node);
    else put_plain(printer, node);
}
