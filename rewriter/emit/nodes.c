/* Decides how each node is printed, and prints calls and returns. */
#include "rewriter/emit/printer.h"

void put_function_name(struct printer *printer, const struct function *function) {
    put(printer, "clsan_f%d_%s", function->id, function->declaration->name);
}

/* Arguments are evaluated in no set order, so one whose object is not settled is evaluated ahead of the call. */
static bool goes_ahead(const struct node *argument) { return argument->type->kind == TYPE_POINTER && !origin_is_settled(argument); }

static void put_call(struct printer *printer, const struct node *call) {
    const void *inlined = printer->inlining ? g_hash_table_lookup(printer->inlining->results, call) : NULL;
    if (inlined) {
        if (call->type->kind == TYPE_POINTER) put(printer, "clsan->returned = clsan_returned%d, ", GPOINTER_TO_INT(inlined));
        put(printer, call->type->kind == TYPE_VOID ? "((void)0)" : " clsan_result%d", GPOINTER_TO_INT(inlined));
        return;
    }
    bool any_ahead = false;
    for (int i = 0; i < call->count; i++) {
        if (!goes_ahead(call->kids[i])) continue;
        put(printer, "%s%T clsan_g%d = (%N); ", any_ahead ? "" : "({", call->kids[i]->type, call->kids[i]->id, call->kids[i]);
        any_ahead = true;
    }
    put(printer, " ");
    put_function_name(printer, call->callee);
    put(printer, "(clsan");
    for (int i = 0; i < call->count; i++) {
        const struct node *argument = call->kids[i];
        if (goes_ahead(argument)) put(printer, ", clsan_g%d", argument->id);
        else put(printer, ", (%N)", argument);
        if (type_has_origin(((struct variable *)call->callee->parameters->pdata[i])->type)) put(printer, ", %O", argument);
    }
    put(printer, any_ahead ? ");})" : ")");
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
    put(printer, "((%N) %s%s ", node->kids[0], node->op == CXBinaryOperator_Shl ? "<<" : ">>", node->kind == NODE_UPDATE ? "=" : "");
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

void put_node(struct printer *printer, const struct node *node) {
    if (put_origin_change(printer, node)) return;
    bool is_checked = node->count && node->kids[0]->site;
    const char *alias = node->kind == NODE_VARIABLE && printer->inlining ? g_hash_table_lookup(printer->inlining->aliases, node->variable) : NULL;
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
