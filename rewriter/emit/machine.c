/* The form of a kernel that survives divergent barriers. A barrier becomes a jump to the one real barrier at the
 * kernel's end, and a label to come back to; a function with barriers is printed in place, ahead of the statement that
 * calls it. So all work-items meet, wherever they stand, and each then goes on as it would have. */
#include "rewriter/emit/printer.h"

#include <string.h>

enum { SITE_BITS = 19 };

struct machine {
    GArray *stops; /* of int: a barrier's site, with its number here above it */
    int inlinings;
};

static void put_statement(struct printer *printer, const struct node *node);

static int add_stop(struct machine *machine, int site) {
    int stop = (int)(machine->stops->len + 1) << SITE_BITS | site;
    g_array_append_val(machine->stops, stop);
    return stop;
}

static void put_stop(struct printer *printer, const struct node *barrier) {
    int stop = add_stop(printer->machine, barrier->site->index);
    put(printer, "\nclsan_flags = (%N); clsan_place = %d; goto clsan_meeting; clsan_stop%d:;", barrier->kids[0], stop,
        stop);
}

static struct inlining new_inlining(struct machine *machine) {
    return (struct inlining){++machine->inlinings, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
}

static void put_argument(struct printer *printer, struct inlining *inlining, const struct variable *parameter,
                         const struct node *argument) {
    if (parameter->type->kind == TYPE_IMAGE || parameter->type->kind == TYPE_SAMPLER) {
        struct printer aside = *printer;
        aside.out = g_string_new("");
        put(&aside, "%N", argument);
        g_hash_table_insert(inlining->aliases, (void *)parameter, aside.out->str);
    } else put(printer, "%T clsan_in%d = (%N); ", parameter->type, parameter->id, argument);
    if (type_has_origin(parameter->type)) put(printer, "clsan_object clsan_o%d = %O; ", parameter->id, argument);
}

static void put_inlined(struct printer *printer, const struct node *call) {
    struct function *callee = call->callee;
    struct inlining inlining = new_inlining(printer->machine);
    if (callee->result->kind != TYPE_VOID) put(printer, "\n%T clsan_result%d;", callee->result, inlining.number);
    if (callee->result->kind == TYPE_POINTER) put(printer, "\nclsan_object clsan_returned%d;", inlining.number);
    put(printer, "\n{ ");
    for (int i = 0; i < call->count; i++) put_argument(printer, &inlining, callee->parameters->pdata[i], call->kids[i]);
    EACH (struct variable, parameter, callee->parameters)
        if (*parameter->name && !g_hash_table_contains(inlining.aliases, parameter))
            put(printer, "%T %s = clsan_in%d; ", parameter->type, parameter->name, parameter->id);
    struct printer inner = {printer->out, printer->kernel, callee, &inlining, printer->machine, NULL};
    put_companions(&inner, callee);
    put_statement(&inner, callee->body);
    put(printer, " clsan_done%d:; }", inlining.number);
    g_hash_table_insert(printer->inlining->results, (void *)call, GINT_TO_POINTER(inlining.number));
}

/* Prints the stops in an expression, innermost first. */
static void put_ahead(struct printer *printer, const struct node *node) {
    if (!node || !node->has_barriers) return;
    for (int i = 0; i < node->count; i++) put_ahead(printer, node->kids[i]);
    if (is_barrier(node)) put_stop(printer, node);
    else if (is_stop(node)) put_inlined(printer, node);
}

static void put_braced(struct printer *printer, const struct node *node) {
    put(printer, " {");
    put_statement(printer, node);
    put(printer, " }");
}

static void put_contents(struct printer *printer, const struct node *block) {
    for (int i = 0, at = block->first; i < block->count; at = block->kids[i++]->last + 1) {
        /* A loop that is jumped into cannot be unrolled. */
        for (; at < block->kids[i]->first; at++) {
            const struct token *token = unit_token(printer->function->unit, at);
            if (token->kind == TOKEN_PRAGMA && !strstr(token_text(token), "unroll"))
                put_tokens(printer, printer->function->unit, at, at);
        }
        put_statement(printer, block->kids[i]);
    }
}

/* Each round begins by way of the machine's switch, since a loop that is also entered in its middle breaks some
 * compilers. The step comes at the head of every round but the first, where `continue` leads to it. */
static void put_loop(struct printer *printer, const struct node *loop) {
    put(printer, "\n{");
    if (loop->init) put_statement(printer, loop->init);
    int head = add_stop(printer->machine, 0);
    put(printer,
        " bool clsan_again%d = false; clsan_stop%d: for (;; ({clsan_again%d = true; clsan_place = %d; goto "
        "clsan_resume; (void)0;})) {",
        loop->id, head, loop->id, head);
    if (loop->step) {
        put(printer, " if (clsan_again%d)", loop->id);
        put_braced(printer, loop->step);
    }
    if (loop->test) {
        put(printer, loop->tests_last ? " if (clsan_again%d) {" : " {", loop->id);
        put_ahead(printer, loop->test);
        put(printer, " if (!(%N)) break; }", loop->test);
    }
    put_braced(printer, loop->body);
    put(printer, " } }");
}

static void put_branch(struct printer *printer, const struct node *node) {
    put(printer, "\n{");
    put_ahead(printer, node->kids[0]);
    put(printer, node->kind == NODE_IF ? " if (%N)" : " switch (%N)", node->kids[0]);
    put_braced(printer, node->kids[1]);
    if (node->count > 2) {
        put(printer, " else");
        put_braced(printer, node->kids[2]);
    }
    put(printer, " }");
}

/* One by one, as an initialiser may use the variables before it. */
static void put_declarations(struct printer *printer, const struct node *node) {
    for (int i = 0; i < node->count; i++) {
        put_ahead(printer, node->kids[i]);
        if (node->count == 1) put(printer, " %N", node);
        else put(printer, " %Q %N;", node->kids[i]->type, node->kids[i]);
    }
}

static void put_statement(struct printer *printer, const struct node *node) {
    switch (node->has_barriers ? node->kind : NODE_OTHER) {
    case NODE_BLOCK:
        put(printer, " {");
        put_contents(printer, node);
        put(printer, " }");
        return;
    case NODE_IF:
    case NODE_SWITCH: put_branch(printer, node); return;
    case NODE_LOOP: put_loop(printer, node); return;
    case NODE_DECLARATION: put_declarations(printer, node); return;
    case NODE_LABEL:
    case NODE_CASE:
        if (node->kind == NODE_LABEL) put(printer, "%N;", node);
        else put(printer, node->count > 1 ? "\ncase %N:;" : "\ndefault:;", node->kids[0]);
        put_statement(printer, node->kids[node->count - 1]);
        return;
    default:
        put_ahead(printer, node);
        if (!is_barrier(node)) put(printer, " %N;", node);
    }
}

void put_machine(struct printer *printer) {
    struct machine machine = {g_array_new(false, false, sizeof(int)), 0};
    struct inlining outermost = new_inlining(&machine);
    struct printer inner = {printer->out, printer->kernel, printer->function, &outermost, &machine, NULL};
    put(&inner, "\nCLSAN_OPEN_MACHINE;");
    put_contents(&inner, printer->function->body);
    put(&inner, "\nclsan_done%d: CLSAN_CLOSE_MACHINE(", outermost.number);
    for (unsigned i = 0; i < machine.stops->len; i++)
        put(&inner, "\nCLSAN_RESUME(%d)", g_array_index(machine.stops, int, i));
    put(&inner, ");");
}
