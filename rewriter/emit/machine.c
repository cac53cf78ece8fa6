/* Fills in machine.cl: the statements that hold barriers. early.c does the expressions. */
#include "rewriter/emit/marks.h"

#include <string.h>

struct machine {
    GArray *suspend_points; /* of int: a barrier's site, with its number here above it */
    int inlinings;
    const char *trail;       /* the variable that tells the rounds of the loops around this place apart */
    struct inlining *callee; /* of the call whose arguments are being printed */
};

#define STATEMENT(hole, value) PRINTED(hole, put_machine_statement, value)

static int add_suspend_point(struct machine *machine, int site) {
    int point = (int)(machine->suspend_points->len + 1) << CLSAN_SITE_INDEX_BITS | site;
    g_array_append_val(machine->suspend_points, point);
    return point;
}

static struct inlining new_inlining(struct machine *machine) {
    return (struct inlining){++machine->inlinings, g_hash_table_new(NULL, NULL),
                             g_hash_table_new(g_str_hash, g_str_equal), g_hash_table_new(NULL, NULL)};
}

static bool is_alias(const struct variable *parameter) {
    return parameter->type->kind == TYPE_IMAGE || parameter->type->kind == TYPE_SAMPLER;
}

static void put_arguments(struct printer *printer, const struct node *call) {
    for (int i = 0; i < call->count; i++) {
        const struct variable *parameter = call->callee->parameters->pdata[i];
        if (is_alias(parameter))
            g_hash_table_insert(printer->machine->callee->aliases, (void *)parameter,
                                text_of(printer, put_node, call->kids[i]));
        put_template(printer, "inlined_argument",
                     HOLES(TYPE("T", parameter->type), NUMBER("id", parameter->id), NODE("value", call->kids[i]),
                           PROVENANCE("object", call->kids[i]), NUMBER("is_alias", is_alias(parameter)),
                           NUMBER("has_provenance", type_has_provenance(parameter->type))));
    }
    put_path(printer, call);
    put_handing(printer, call);
}

static void put_parameters(struct printer *printer, const struct node *call) {
    EACH (struct variable, parameter, call->callee->parameters)
        if (*parameter->spelling && !is_alias(parameter))
            put(printer, " %s %s = clsan_in%d;", parameter->type->name, parameter->spelling, parameter->id);
}

static void put_callee(struct printer *printer, const struct node *call) {
    struct printer inner = {printer->out, printer->kernel, call->callee, printer->machine->callee, printer->machine,
                            NULL};
    put_provenance_variables(&inner, call->callee);
    put_round_counters(&inner);
    put_machine_statement(&inner, call->callee->body);
}

static void put_inlined(struct printer *printer, const struct node *call) {
    const struct type *result = call->callee->result;
    struct inlining inlining = new_inlining(printer->machine);
    printer->machine->callee = &inlining;
    put_template(printer, "inlined",
                 HOLES(TYPE("T", result), NUMBER("has_result", result->kind != TYPE_VOID),
                       NUMBER("is_pointer", result->kind == TYPE_POINTER), NUMBER("inlining", inlining.number),
                       PRINTED("arguments", put_arguments, call), PRINTED("parameters", put_parameters, call),
                       TEXT("contraction", contraction_of(call->callee)), PRINTED("body", put_callee, call)));
    printer->machine->callee = NULL;
    mark_early(printer, call, g_strdup_printf("clsan_result%d", inlining.number));
}

static void put_agreed_arguments(struct printer *printer, const struct node *call) {
    for (int i = 0; i < agreed_arguments(call); i++) {
        const struct type *type = call->kids[i]->type;
        put_template(
            printer, "agreed_argument",
            HOLES(TEXT("as_number", type->kind == TYPE_POINTER ? number_cast(printer, type->element->space) : ""),
                  NODE("value", call->kids[i])));
    }
}

static void put_meeting(struct printer *printer, const struct node *call, int site) {
    put_template(printer, "meet",
                 HOLES(NUMBER("suspend_point", add_suspend_point(printer->machine, site)),
                       TEXT("trail", printer->machine->trail), PRINTED("arguments", put_agreed_arguments, call)));
}

/* A copy or a collective is then made in its own place. A wait lets nobody go on until all have ended their shares. */
static void put_gathering(struct printer *printer, const struct node *call) {
    for (int i = 0; i < call->count; i++) evaluate_now(printer, call->kids[i]);
    put_meeting(printer, call, call->site->index);
    if (!is_builtin(call, BUILTIN_WAIT)) return;
    put_template(printer, "end_copies",
                 HOLES(NODE("count", call->kids[0]), NODE("events", call->kids[1]), NUMBER("site", call->site->index)));
    put_meeting(printer, call, CLSAN_SITE_MASK);
    mark_early(printer, call, NULL);
}

static void put_barrier(struct printer *printer, const struct node *call) {
    put_template(
        printer, "suspend",
        HOLES(NUMBER("suspend_point", add_suspend_point(printer->machine, call->site->index | CLSAN_AT_BARRIER)),
              TEXT("trail", printer->machine->trail), NODE("flags", call->kids[0]),
              NODE("scope", call->kids[call->count - 1]), NUMBER("is_narrow", has_narrow_scope(call)),
              NUMBER("has_scope", call->count > 1 && !has_narrow_scope(call))));
    mark_early(printer, call, NULL);
}

void put_suspend_point(struct printer *printer, const struct node *call) {
    const char *outer_trail = printer->machine->trail;
    printer->machine->trail = trail_at(printer, call, outer_trail);
    if (call->kind == NODE_CALL) put_inlined(printer, call);
    else (is_builtin(call, BUILTIN_BARRIER) ? put_barrier : put_gathering)(printer, call);
    printer->machine->trail = outer_trail;
}

/* A loop that is jumped into cannot be unrolled, so its hints go. */
static void put_contents_from(struct printer *printer, const struct node *block, int at) {
    for (int i = 0; i < block->count; at = block->kids[i++]->last + 1) {
        for (; at < block->kids[i]->first; at++) {
            const struct token *token = unit_token(printer->function->unit, at);
            if (token->kind == TOKEN_PRAGMA && !strstr(token_text(token), "unroll"))
                put_tokens(printer, printer->function->unit, at, at);
        }
        put_machine_statement(printer, block->kids[i]);
    }
}

static void put_loop(struct printer *printer, const struct node *loop) {
    const char *outer_trail = printer->machine->trail;
    const char *trail = g_strdup_printf("clsan_trail%d", loop->id);
    char *init = loop->init ? text_of(printer, put_machine_statement, loop->init) : "";
    printer->machine->trail = trail;
    put_template(printer, "machine_loop",
                 HOLES(TEXT("trail", trail), TEXT("outer_trail", outer_trail), NUMBER("id", loop->id),
                       NUMBER("suspend_point", add_suspend_point(printer->machine, 0)), TEXT("init", init),
                       NUMBER("has_step", loop->step != NULL), STATEMENT("step", loop->step),
                       NUMBER("has_test", loop->test != NULL), NUMBER("tests_last", loop->tests_last),
                       PRINTED("test_ahead", put_ahead, loop->test), NODE("test", loop->test),
                       STATEMENT("body", loop->body)));
    printer->machine->trail = outer_trail;
}

static void put_branch(struct printer *printer, const struct node *node) {
    put_template(printer, "machine_branch",
                 HOLES(TEXT("keyword", node->kind == NODE_IF ? "if" : "switch"), NODE("test", node->kids[0]),
                       PRINTED("test_ahead", put_ahead, node->kids[0]), STATEMENT("yes", node->kids[1]),
                       NUMBER("has_else", node->count > 2), STATEMENT("no", node->kids[node->count - 1])));
}

/* One by one, as an initialiser may use the variables before it. */
static void put_declarations(struct printer *printer, const struct node *node) {
    const struct unit *unit = printer->function->unit;
    for (int i = 0; i < node->count; i++) {
        const struct node *define = node->kids[i];
        put_ahead(printer, define);
        if (node->count > 1) put_before_definition(printer, define);
        if (node->count == 1) put_node(printer, node);
        else if (!define->count) put(printer, " %s %s;", type_qualified(define->type), define->variable->spelling);
        else {
            /* From the `=` to the end of the declarator, with what the initialiser's node leaves out. */
            struct node rest = *define;
            for (; !token_is(unit_token(unit, rest.first), "="); rest.first++)
                if (token_is(unit_token(unit, rest.first), "[")) rest.first = unit_closing(unit, rest.first);
            for (rest.last = rest.first; !strchr(",;", *unit_token(unit, rest.last + 1)->text);)
                rest.last = unit_closing(unit, rest.last + 1);
            put(printer, " %s %s", type_qualified(define->type), define->variable->spelling);
            put_node(printer, &rest);
            put(printer, ";");
        }
        if (node->count > 1) put_after_definition(printer, define);
    }
}

/* Resuming there would give the loop a second entry, on which PoCL's compiler recurses for ever. */
static bool is_in_plain_loop(const struct node *label) {
    for (const struct node *outer = label->parent; outer; outer = outer->parent)
        if (outer->kind == NODE_LOOP && !outer->has_barriers) return true;
    return false;
}

void put_jump(struct printer *printer, const struct node *node) {
    char *label = token_text(unit_token(printer->function->unit, node->first + (node->kind == NODE_GOTO)));
    if (node->kind == NODE_LABEL && !is_in_plain_loop(node))
        g_hash_table_insert(printer->inlining->labels, label, GINT_TO_POINTER(add_suspend_point(printer->machine, 0)));
    put_template(
        printer, node->kind == NODE_GOTO ? "machine_goto" : "machine_label",
        HOLES(TEXT("label", label), NUMBER("inlining", printer->inlining->number),
              PRINTED("rounds", put_round_changes, node),
              NUMBER("suspend_point", GPOINTER_TO_INT(g_hash_table_lookup(printer->inlining->labels, label)))));
    if (node->kind == NODE_LABEL && !node->has_barriers) put_node(printer, node->kids[0]);
}

static void put_label(struct printer *printer, const struct node *node) {
    const struct node *statement = node->kids[node->count - 1];
    if (node->kind == NODE_LABEL) put_node(printer, node);
    else
        put_tokens(printer, printer->function->unit, node->first,
                   node->count > 1 ? node->kids[node->count - 2]->last : node->first);
    /* What closes a label's value may be outside the value's node. */
    for (int at = node->count > 1 ? node->kids[node->count - 2]->last + 1 : node->first + 1;
         node->kind == NODE_CASE && !token_is(unit_token(printer->function->unit, at - 1), ":"); at++)
        put_tokens(printer, printer->function->unit, at, at);
    put(printer, ";");
    put_machine_statement(printer, statement);
}

void put_machine_statement(struct printer *printer, const struct node *node) {
    switch (node->has_barriers ? node->kind : NODE_OPAQUE) {
    case NODE_BLOCK:
        put(printer, " {");
        put_contents_from(printer, node, node->first);
        put(printer, " }");
        return;
    case NODE_IF:
    case NODE_SWITCH: put_branch(printer, node); return;
    case NODE_LOOP: put_loop(printer, node); return;
    case NODE_DECLARATION: put_declarations(printer, node); return;
    case NODE_LABEL:
    case NODE_CASE: put_label(printer, node); return;
    default:
        put_ahead(printer, node);
        put(printer, " ");
        put_node(printer, node);
        put(printer, ";");
    }
}

static void put_contents(struct printer *printer, const struct node *body) {
    put_round_counters(printer);
    put_contents_from(printer, body, body->kids[0]->first);
}

static void put_resumptions(struct printer *printer, const struct node *body) {
    (void)body;
    for (unsigned i = 0; i < printer->machine->suspend_points->len; i++)
        put(printer, "\nCLSAN_RESUME(%d)", g_array_index(printer->machine->suspend_points, int, i));
}

void put_machine(struct printer *printer) {
    struct machine machine = {.suspend_points = g_array_new(false, false, sizeof(int)), .trail = "0"};
    struct inlining outermost = new_inlining(&machine);
    struct printer inner = {printer->out, printer->kernel, printer->function, &outermost, &machine, NULL};
    const struct node *body = printer->function->body;
    put_template(&inner, "machine",
                 HOLES(NUMBER("inlining", outermost.number), PRINTED("body", put_contents, body),
                       PRINTED("resumptions", put_resumptions, body)));
}
