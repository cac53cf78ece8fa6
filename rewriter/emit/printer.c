#include "rewriter/emit/printer.h"

void put(struct printer *printer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(printer->out, format, arguments);
    va_end(arguments);
}

void put_tokens(struct printer *printer, const struct unit *unit, int first, int last) {
    bool may_respell = printer->function && g_hash_table_size(printer->kernel->spellings);
    for (int at = first; at <= last; at++) {
        const struct token *token = unit_token(unit, at);
        const char *spelling = may_respell ? g_hash_table_lookup(printer->kernel->spellings, token) : NULL;
        if (!spelling) spelling = token->replacement;
        if (token->starts_line || token->follows_space)
            g_string_append_c(printer->out, token->starts_line ? '\n' : ' ');
        if (token->tag) put(printer, " %s ", token->tag);
        if (spelling) g_string_append(printer->out, spelling);
        /* NVIDIA converts no other pointer to one that is said to be private. */
        else if (!unit->is_cpp && (token_is(token, "private") || token_is(token, "__private")))
            put(printer, "CLSAN_PRIVATE");
        /* A helper has another name in the twin. */
        else if (printer->function && (token_is(token, "__func__") || token_is(token, "__FUNCTION__")))
            put(printer, "\"%s\"", printer->function->declaration->name);
        else g_string_append_len(printer->out, token->text, token->length);
        if (token->kind == TOKEN_PRAGMA) g_string_append_c(printer->out, '\n');
    }
}

void put_plain(struct printer *printer, const struct node *node) {
    /* In the twin a reference is still one, so what the tree takes for a pointer is its address. */
    if (node->is_implicit) {
        put_template(printer, node->kind == NODE_DEREFERENCE ? "followed" : "address_of",
                     HOLES(NODE("operand", node->kids[0])));
        return;
    }
    /* `(float4)p[i].y` would become a vector literal if its operand began with a parenthesis. */
    bool is_splat = node->kind == NODE_CAST && node->is_explicit && node->type->kind == TYPE_VECTOR;
    int at = node->first;
    for (int i = 0; i < node->count; i++) {
        put_tokens(printer, printer->function->unit, at, node->kids[i]->first - 1);
        if (is_splat) g_string_append_c(printer->out, '(');
        put_node(printer, node->kids[i]);
        if (is_splat) g_string_append_c(printer->out, ')');
        at = node->kids[i]->last + 1;
    }
    put_tokens(printer, printer->function->unit, at, node->last);
}

char *text_of(const struct printer *printer, node_printer *print, const struct node *node) {
    struct printer aside = *printer;
    aside.out = g_string_new("");
    print(&aside, node);
    return g_string_free(aside.out, false);
}

const char *zero_of(const struct type *type) {
    return type->kind == TYPE_RECORD || type->is_gnu_vector || type->is_cpp_enum ? "{}" : "0";
}

/* A pointer and its object's address must be numbered alike, whichever of them has become generic. */
const char *number_cast(const struct printer *printer, enum address_space space) {
    bool as_generic = space != AS_CONSTANT &&
                      (printer->function->unit->has_generic_pointers || space == AS_PRIVATE || space == AS_NONE);
    return as_generic ? "(ulong)(size_t)(const volatile void *)" : "(ulong)(size_t)";
}
