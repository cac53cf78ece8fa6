/* Inline assembly is followed only if each of its instructions is known to work on registers alone. */
#include "rewriter/analyse/analyse.h"

#define PREFIX "^[\\s{}]*(@!?\\S+\\s+)?"

/* Of PTX and of AMD's GPUs. */
static const char in_registers[] =
    PREFIX "((\\.reg|addc?|subc?|mul(24)?|madc?|mad24|sad|div|rem|abs|neg|min|max|popc|clz|bfind|fns|brev|bf[ei]|bmsk|"
           "szext|dp[24]a|fma|rcp|r?sqrt|sin|cos|lg2|ex2|tanh|testp|copysign|setp?|selp|slct|and|x?or|c?not|lop3|"
           "sh[flr]|mov|prmt|cvt|shfl|vote|match|redux|activemask|mma|nanosleep|"
           "v(add|sub|absdiff|min|max|shl|shr|mad|set)[24]?|v_\\w+|s_(nop|waitcnt|sleep)|ds_(b?permute|swizzle)_b32)"
           "\\b[^[]*)?$";
static const char only_accesses[] =
    PREFIX "(ldu?|st|prefetchu?|tex|ldmatrix)\\.(?!.*(acquire|release|relaxed|volatile))";

static char *template_of(const struct unit *unit, const struct node *node) {
    GString *text = g_string_new("");
    for (int at = node->first; at <= node->last && !token_is(unit_token(unit, at), ":"); at++) {
        const struct token *token = unit_token(unit, at);
        if (*token->text == '"') g_string_append(text, g_strcompress(g_strndup(token->text + 1, token->length - 2)));
    }
    return text->str;
}

int64_t assembly_result_mask(const struct unit *unit, const struct node *node) {
    char **parts = g_regex_split_simple("^\\s*bfe\\.u32\\s+%0\\s*,[^,;]+,[^,;]+,\\s*([1-9]\\d?)\\s*;?\\s*$",
                                        template_of(unit, node), 0, 0);
    uint64_t width = parts[0] && parts[1] ? g_ascii_strtoull(parts[1], NULL, 10) : 0;
    g_strfreev(parts);
    return width < 32 ? ((int64_t)1 << width) - 1 : 0;
}

static bool is_own_storage(const struct kernel *kernel, const struct node *lvalue) {
    const struct node *whole = lvalue;
    if (lvalue->kind == NODE_SWIZZLE) swizzle_lanes(lvalue, &whole);
    struct points_to points_to = points_to_of(whole);
    EACH_POINTEE (object, points_to)
        if (variable_is_shared(kernel, object)) return false;
    return bytes_remaining_of(whole) >= whole->type->size;
}

void note_assembly(struct kernel *kernel, const struct function *function, const struct node *node) {
    static GRegex *is_harmless, *is_access;
    if (!is_harmless) is_harmless = g_regex_new(in_registers, 0, 0, NULL);
    if (!is_access) is_access = g_regex_new(only_accesses, 0, 0, NULL);
    char **instructions = g_strsplit_set(template_of(function->unit, node), ";\n", -1);
    for (char **each = instructions; *each; each++) {
        if (g_regex_match(is_harmless, *each, 0, NULL)) continue;
        kernel->unseen = "inline assembly uses memory, as far as clsan can tell";
        kernel->traits.unseen_orders |= !g_regex_match(is_access, *each, 0, NULL);
    }
    g_strfreev(instructions);
    for (int i = 0; i < node->count; i++)
        if (node->kids[i]->is_lvalue && !is_own_storage(kernel, node->kids[i]))
            kernel->unseen = "inline assembly uses memory, as far as clsan can tell";
}
