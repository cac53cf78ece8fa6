/* Whether a product and a sum may be fused is set by pragmas, for the rest of a file or from the start of a block. Code
 * that the twin moves takes its setting along. */
#include "rewriter/emit/printer.h"

static bool sets_contraction(const struct token *token) {
    return token->kind == TOKEN_PRAGMA && (g_strstr_len(token->text, token->length, "FP_CONTRACT") ||
                                           g_strstr_len(token->text, token->length, "fp contract"));
}

const char *contraction_of(const struct function *function) {
    const struct unit *unit = function->unit;
    const char *pragma = "#pragma OPENCL FP_CONTRACT DEFAULT";
    bool is_ever_set = false;
    for (int at = 0; at < (int)unit->source->tokens->len; at = unit_closing(unit, at) + 1) {
        if (!sets_contraction(unit_token(unit, at))) continue;
        is_ever_set = true;
        if (at < function->declaration->first) pragma = token_text(unit_token(unit, at));
    }
    /* A function that is printed in place may land in a block that has a setting of its own. */
    for (int at = 0; !is_ever_set && at < (int)unit->source->tokens->len; at++)
        is_ever_set = sets_contraction(unit_token(unit, at));
    return is_ever_set ? g_strconcat("\n", pragma, "\n", NULL) : "";
}

int after_leading_pragmas(const struct function *function) {
    int at = function->body->first + 1, end = function->body->count ? function->body->kids[0]->first : at;
    while (at < end && unit_token(function->unit, at)->kind == TOKEN_PRAGMA) at++;
    return at;
}
