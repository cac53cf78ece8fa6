#include "rewriter/emit/printer.h"

#include <inttypes.h>

static void put_address_cast(struct printer *printer, enum address_space space) {
    /* A pointer and its object's address must be numbered alike, whichever of them has become generic. */
    bool as_generic = space != AS_CONSTANT &&
                      (printer->function->unit->has_generic_pointers || space == AS_PRIVATE || space == AS_NONE);
    put(printer, as_generic ? "(ulong)(size_t)(const volatile void *)" : "(ulong)(size_t)");
}

static void put_description(struct printer *printer, const struct site *site) {
    const struct site_facts *facts = &site->facts;
    put(printer, "(clsan_site){%S, %d, %l, %l, %l, 0%s%s%s%s%s, %l, %l, ", site, site->index, facts->race_code,
        facts->size, facts->alignment, facts->reads ? "|CLSAN_READS" : "", facts->writes ? "|CLSAN_WRITES" : "",
        facts->kind == SITE_ATOMIC || facts->seeds_swap ? "|CLSAN_IS_ATOMIC" : "",
        facts->needs_value ? "|CLSAN_NEEDS_VALUE" : "", facts->has_holes ? "|CLSAN_HAS_HOLES" : "", site->skip,
        site->vector_size);
    g_string_append_printf(printer->out, "0x%" PRIx64 "UL}", site->mask);
}

void put(struct printer *printer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (GString *out = printer->out; *format; format++) {
        if (*format != '%') {
            g_string_append_c(out, *format);
            continue;
        }
        switch (*++format) {
        case 's': g_string_append(out, va_arg(arguments, const char *)); break;
        case 'd': g_string_append_printf(out, "%d", va_arg(arguments, int)); break;
        case 'l': g_string_append_printf(out, "%" PRId64, va_arg(arguments, int64_t)); break;
        case 'N': put_node(printer, va_arg(arguments, const struct node *)); break;
        case 'O': put_origin(printer, va_arg(arguments, const struct node *)); break;
        case 'T': g_string_append(out, va_arg(arguments, const struct type *)->name); break;
        case 'Q': g_string_append(out, type_qualified(va_arg(arguments, const struct type *))); break;
        case 'S':
            put(printer, "CLSAN_S%d_%d", printer->kernel->number, va_arg(arguments, const struct site *)->index);
            break;
        case 'D': put_description(printer, va_arg(arguments, const struct site *)); break;
        case 'A': put_address_cast(printer, (enum address_space)va_arg(arguments, int)); break;
        default: g_assert_not_reached();
        }
    }
    va_end(arguments);
}

void put_tokens(struct printer *printer, const struct unit *unit, int first, int last) {
    for (int at = first; at <= last; at++) {
        const struct token *token = unit_token(unit, at);
        if (token->starts_line || token->follows_space)
            g_string_append_c(printer->out, token->starts_line ? '\n' : ' ');
        if (token->tag) put(printer, " %s ", token->tag);
        /* A helper has another name in the twin. */
        if (printer->function && (token_is(token, "__func__") || token_is(token, "__FUNCTION__")))
            put(printer, "\"%s\"", printer->function->declaration->name);
        else g_string_append_len(printer->out, token->text, token->length);
        if (token->kind == TOKEN_PRAGMA) g_string_append_c(printer->out, '\n');
    }
}

void put_plain(struct printer *printer, const struct node *node) {
    int at = node->first;
    for (int i = 0; i < node->count; i++) {
        const struct node *kid = node->kids[i];
        put_tokens(printer, printer->function->unit, at, kid->first - 1);
        /* `(float4)p[i].y` would become a vector literal if its operand began with a parenthesis. */
        bool is_splat = node->kind == NODE_CAST && node->is_explicit && node->type->kind == TYPE_VECTOR;
        put(printer, is_splat ? "(%N)" : "%N", kid);
        at = kid->last + 1;
    }
    put_tokens(printer, printer->function->unit, at, node->last);
}
