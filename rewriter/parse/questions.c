/* A condition can test any name that it reaches through macros, so all of those are asked for. Names that are pasted
 * together come from clang's -Wundef. An operator becomes a macro that pastes its operand into such a name. */
#include "rewriter/parse/questions.h"

#include "common/wire.h"
#include "rewriter/parse/tokens.h"

#include <string.h>

#define ASKED "__clsan_asks"
#define OPERAND "__of__"
/* Stands in a macro's body for its # and ## operators. */
#define PASTES "#"

static const char *const operators_on_names[] = {"__has_attribute",
                                                 "__has_builtin",
                                                 "__has_c_attribute",
                                                 "__has_constexpr_builtin",
                                                 "__has_extension",
                                                 "__has_feature",
                                                 "__has_cpp_attribute",
                                                 "__has_declspec_attribute",
                                                 "__is_identifier",
                                                 "__is_target_arch",
                                                 "__is_target_environment",
                                                 "__is_target_os",
                                                 "__is_target_vendor",
                                                 "__is_target_variant_environment",
                                                 "__is_target_variant_os",
                                                 "__building_module",
                                                 NULL};
static const char *const operators_on_text[] = {"__has_include", "__has_include_next", "__has_embed", "__has_warning",
                                                NULL};
static const char *const preprocessor_words[] = {"defined",
                                                 "__FILE__",
                                                 "__LINE__",
                                                 "__DATE__",
                                                 "__TIME__",
                                                 "_Pragma",
                                                 "__COUNTER__",
                                                 "__VA_ARGS__",
                                                 "__VA_OPT__",
                                                 "__FUNCTION__",
                                                 "true",
                                                 "false",
                                                 "__TIMESTAMP__",
                                                 "__FILE_NAME__",
                                                 "__BASE_FILE__",
                                                 "__PRETTY_FUNCTION__",
                                                 "__INCLUDE_LEVEL__",
                                                 "and",
                                                 "or",
                                                 "not",
                                                 "xor",
                                                 "bitand",
                                                 "bitor",
                                                 "compl",
                                                 "not_eq",
                                                 "and_eq",
                                                 "or_eq",
                                                 "xor_eq",
                                                 NULL};

struct questions {
    json_t *macros, *headers, *wanted;
    GHashTable *bodies;  /* from each macro's name to the words of all its definitions */
    GPtrArray *tested;   /* the words of conditions */
    bool hides_warnings; /* a pragma may switch -Wundef off */
    const char *refusal;
};

/* A value that names something of the vendor's means nothing to clang, so such a macro is left for the driver. */
static bool is_plain_value(const char *name, const char *value) {
    GArray *tokens = tokens_of(value);
    for (unsigned i = 0; i < tokens->len; i++)
        if (TOKEN(tokens, i)->kind == TOKEN_IDENTIFIER) return false;
    return !g_str_has_prefix(name, "CLK_");
}

static char *operator_of(const char *question) { return g_strndup(question, strcspn(question, "(")); }
static char *whether_defined(const char *name) { return g_strdup_printf("defined(%s)", name); }

static bool lacks_operator(const json_t *macros, const char *name) {
    return !g_strcmp0(json_string_value(json_object_get(macros, whether_defined(name))), "0");
}

void answers_as_options(GStrvBuilder *command, json_t *macros) {
    for (const char *const *name = operators_on_names; *name; name++) {
        g_strv_builder_add_many(command, "-U", *name, NULL);
        if (!lacks_operator(macros, *name))
            g_strv_builder_add(command, g_strdup_printf("-D%s(x)=" ASKED "%s" OPERAND "##x", *name, *name));
    }
    for (const char *const *name = operators_on_text; *name; name++)
        if (lacks_operator(macros, *name)) g_strv_builder_add_many(command, "-U", *name, NULL);
    const char *question;
    json_t *answer;
    json_object_foreach (macros, question, answer) {
        char *name = operator_of(question), *value = wire_to_text(answer);
        const char *rest = question + strlen(name);
        if (!*rest) g_strv_builder_add_many(command, "-U", name, NULL);
        if (value && !*rest)
            g_strv_builder_add(command, g_strdup_printf("-D%s=%s", name, is_plain_value(name, value) ? value : name));
        else if (value && g_strv_contains(operators_on_names, name))
            g_strv_builder_add(command, g_strdup_printf("-D" ASKED "%s" OPERAND "%.*s=%s", name, (int)strlen(rest) - 2,
                                                        rest + 1, value));
    }
}

char *questions_to_compare(const struct questions *questions) {
    GString *out = g_string_new("");
    const char *question;
    json_t *answer;
    json_object_foreach (questions->macros, question, answer)
        if (json_is_string(answer) && g_strv_contains(operators_on_text, operator_of(question)))
            g_string_append_printf(out, "\n\n#if %s != %s\n#error it and the driver differ on %s\n#endif\n", question,
                                   json_string_value(answer), question);
    return out->str;
}

static void want(struct questions *questions, const char *question) {
    if (json_object_get(questions->macros, question)) return;
    if (json_object_set_new(questions->wanted, question, json_true()) != 0)
        questions->refusal = "the source tests a name that is not UTF-8";
}

static void want_name(struct questions *questions, const char *name) {
    if (g_strv_contains(operators_on_names, name) || g_strv_contains(operators_on_text, name))
        want(questions, whether_defined(name));
    else if (g_str_is_ascii(name) && !g_strv_contains(preprocessor_words, name)) want(questions, name);
}

/* The operand must stand in the text. A header that the application hands over is one that both sides find. */
static void want_operator_on_text(struct questions *questions, const struct token *name, const struct token *end) {
    if (name + 2 >= end || !token_is(name + 1, "(")) {
        if (token_is(name - 1, "defined") || token_is(name - 2, "defined") || name[-1].starts_line ||
            name[-2].starts_line)
            return;
    } else if (token_is(name - 1, "define")) return;
    else if (name[2].text[0] == '"' || name[2].text[0] == '<') {
        size_t length = strcspn(name[2].text + 1, "\">\n");
        if (!json_object_getn(questions->headers, name[2].text + 1, length))
            want(questions, g_strdup_printf("%s(%.*s)", token_text(name), (int)length + 2, name[2].text));
        return;
    }
    questions->refusal = g_strdup_printf("the source gives %s its operand through a macro", token_text(name));
}

static GPtrArray *body_of(struct questions *questions, char *name) {
    if (!g_hash_table_contains(questions->bodies, name))
        g_hash_table_insert(questions->bodies, name, g_ptr_array_new());
    return g_hash_table_lookup(questions->bodies, name);
}

static void read_directive(struct questions *questions, const struct token *hash, const struct token *end) {
    if (hash + 2 >= end) return;
    bool is_condition = !strncmp(hash[1].text, "if", 2) || !strncmp(hash[1].text, "elif", 4),
         is_definition = token_is(hash + 1, "define");
    if (!is_condition && !is_definition) return;
    GPtrArray *words = is_condition ? questions->tested : body_of(questions, token_text(hash + 2));
    for (const struct token *token = hash + 2; token < end; token++) {
        if (token_is(token, "#")) g_ptr_array_add(words, PASTES);
        if (token->kind != TOKEN_IDENTIFIER || (is_condition && token_is(token, "defined"))) continue;
        char *word = token_text(token);
        g_ptr_array_add(words, word);
        if (g_strv_contains(operators_on_text, word)) want_operator_on_text(questions, token, end);
    }
}

/* Names that only a driver would define are asked for wherever they stand. */
static bool is_drivers_name(const struct token *token) {
    return (token->length > 2 && !strncmp(token->text, "__", 2) && g_ascii_isupper(token->text[2])) ||
           (token->in_directive && (!strncmp(token->text, "cl_", 3) || !strncmp(token->text, "__opencl_c_", 11)));
}

static char *plainly_spelt(const char *text) {
    text = g_regex_replace_literal(g_regex_new("\\?\\?=|%:", G_REGEX_RAW, 0, NULL), text, -1, 0, "#", 0, NULL);
    return g_regex_replace_literal(g_regex_new("(\\\\|\\?\\?/)[ \\t]*(\\r\\n?|\\n)", G_REGEX_RAW, 0, NULL), text, -1, 0,
                                   "", 0, NULL);
}

void questions_read(struct questions *questions, const char *text) {
    questions->hides_warnings |= strstr(text, "-Wundef") || strstr(text, "-Weverything");
    GArray *tokens = tokens_of(plainly_spelt(text));
    for (unsigned i = 0, end; i < tokens->len; i = end) {
        for (end = i; end < tokens->len && (end == i || !TOKEN(tokens, end)->starts_line); end++)
            if (TOKEN(tokens, end)->kind == TOKEN_IDENTIFIER && is_drivers_name(TOKEN(tokens, end)))
                want_name(questions, token_text(TOKEN(tokens, end)));
        if (TOKEN(tokens, i)->in_directive) read_directive(questions, TOKEN(tokens, i), TOKEN(tokens, end));
    }
    g_array_free(tokens, true);
}

/* The driver may have a macro of its own by the name that an option gives. */
static void read_option(struct questions *questions, const char *option) {
    if (!g_str_has_prefix(option, "-D") && !g_str_has_prefix(option, "-U")) return;
    GArray *tokens = tokens_of(option + 2);
    if (tokens->len && TOKEN(tokens, 0)->kind == TOKEN_IDENTIFIER) want_name(questions, token_text(TOKEN(tokens, 0)));
    questions_read(questions, g_strconcat("#define ", option + 2, NULL));
}

struct questions *questions_new(const json_t *request) {
    struct questions *questions = g_new0(struct questions, 1);
    *questions = (struct questions){.macros = json_object_get(request, "macros"),
                                    .headers = json_object_get(request, "headers"),
                                    .wanted = json_object(),
                                    .bodies = g_hash_table_new(g_str_hash, g_str_equal),
                                    .tested = g_ptr_array_new()};
    size_t i;
    const json_t *word;
    json_array_foreach (json_object_get(request, "defines"), i, word) read_option(questions, wire_to_text(word));
    return questions;
}

static void want_tested(struct questions *questions) {
    GHashTable *reached = g_hash_table_new(g_str_hash, g_str_equal);
    bool has_operator = false;
    for (unsigned i = 0; i < questions->tested->len; i++) {
        char *word = questions->tested->pdata[i];
        if (!g_hash_table_add(reached, word) || !strcmp(word, PASTES)) continue;
        want_name(questions, word);
        has_operator |= g_strv_contains(operators_on_names, word);
        g_ptr_array_extend(questions->tested, body_of(questions, word), NULL, NULL);
    }
    bool pastes = g_hash_table_contains(reached, PASTES);
    if (pastes && g_hash_table_contains(reached, "defined"))
        questions->refusal = "a condition of the source may ask whether a pasted name is defined";
    if ((pastes || has_operator) && questions->hides_warnings)
        questions->refusal = "the source switches off -Wundef, which shows clsan the names that its conditions test";
}

/* `name` is what clang took for 0 in a condition, or what an operator left in the output. */
static void want_unknown(struct questions *questions, const char *name) {
    const char *operand = g_str_has_prefix(name, ASKED) ? strstr(name, OPERAND) : NULL;
    if (operand) {
        char *operator= g_strndup(name + strlen(ASKED), (size_t)(operand - name) - strlen(ASKED));
        operand += strlen(OPERAND);
        want_name(questions, operator);
        want(questions, g_strdup_printf("%s(%s)", operator, operand));
        if (g_str_has_suffix(operator, "attribute") && body_of(questions, g_strdup(operand))->len)
            questions->refusal = g_strdup_printf("the source gives %s its operand through a macro", operator);
        return;
    }
    const char *value = json_string_value(json_object_get(questions->macros, name));
    if (value && !is_plain_value(name, value) && strcmp(name, value) != 0)
        questions->refusal = g_strdup_printf("a condition needs the value of %s, which is the driver's own", name);
    want_name(questions, name);
}

static void want_matches(struct questions *questions, const char *pattern, const char *text) {
    GMatchInfo *match;
    g_regex_match(g_regex_new(pattern, G_REGEX_RAW, 0, NULL), text, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL))
        want_unknown(questions, g_match_info_fetch(match, 1));
}

json_t *questions_close(struct questions *questions, const char *log, const char *output, const char **refusal) {
    want_tested(questions);
    want_matches(questions, "'([\\w$]+)' is not defined, evaluates to 0", log);
    if (output) want_matches(questions, "(" ASKED "[\\w$]+)", output);
    if (questions->refusal) *refusal = questions->refusal;
    return questions->wanted;
}
