/* Each driver has its own rules for quotes and backslashes. So a probe is built with an option of the same shape, in
 * which the names q0_, q1_ and so on stand for the plain stretches, and those are put back into what it read. */
#include "layer/twin/defines.h"

#include "common/wire.h"
#include "layer/twin/macros.h"

#include <stdio.h>

static const char special[] = "\"'\\ \t\r\n";
#define SPACE (special + 3)

struct asker {
    struct context *context;
    const struct target *target;
    const char *options;
};

/* The macro `name` with one more option: a string or JSON's null, for the caller to release. NULL on failure. */
static json_t *value_with(const struct asker *asker, const char *option, const char *name) {
    char *options = NULL;
    if (asprintf(&options, "%s%s", asker->options, option) < 0) return NULL;
    json_auto_t *wanted = json_pack("{s:b}", name, true);
    json_auto_t *macros = wanted ? macros_of(asker->context, asker->target, options, wanted) : NULL;
    free(options);
    return json_incref(json_object_get(macros, name));
}

static char *close_text(FILE *out, char **text, bool is_whole) {
    if (fclose(out) == 0 && is_whole) return *text;
    free(*text);
    return NULL;
}

static char *shape_of(const char *option, const char *value) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) return NULL;
    (void)fprintf(out, "%.*s", (int)(value - option), option);
    for (int count = 0; *value;) {
        size_t plain = strcspn(value, special);
        if (plain) (void)fprintf(out, count ? "q%d_" : "CLSAN_OPTION=q%d_", count);
        else (void)fputc(*value, out);
        count += plain != 0;
        value += plain ? plain : 1;
    }
    return close_text(out, &text, true);
}

/* Fails unless the driver kept every stretch, and added nothing. NVIDIA's leaves the last backslash of \"a\" to swallow
 * the next definition. */
static char *filled_in(const char *flag, const char *shape, const char *value) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) return NULL;
    (void)fprintf(out, "%.2s", flag);
    for (; *shape; shape += *shape != 0) {
        size_t plain = *shape == 'q' ? strcspn(value += strspn(value, special), special) : 0;
        if (!plain && !strchr(special, *shape)) break;
        if (plain) shape = strchrnul(shape, '_');
        (void)fwrite(plain ? value : shape, 1, plain ? plain : 1, out);
        value += plain;
    }
    return close_text(out, &text, !*shape && !value[strspn(value, special)]);
}

static char *definition_of(const struct asker *asker, const char *option) {
    const char *flag = option_start(option), *value = flag + 2 + strspn(flag + 2, SPACE);
    char *argument = NULL;
    if (!strpbrk(value, special)) return asprintf(&argument, "%.2s%s", flag, value) < 0 ? NULL : argument;
    char *shape = shape_of(option, value);
    if (shape) shape[flag + 1 - option] = 'D';
    json_auto_t *answer = shape ? value_with(asker, shape, "CLSAN_OPTION") : NULL;
    free(shape);
    return json_is_string(answer) ? filled_in(flag, json_string_value(answer), value) : NULL;
}

/* A path that is read wrongly leads to no file, so the driver need not be asked. */
static char *path_of(const char *option) {
    const char *flag = option_start(option);
    size_t length = flag[1] == 'I' ? 2 : strlen("-include");
    char *argument = strdup(flag), *out = argument ? argument + length : NULL;
    const char *at = flag + length + strspn(flag + length, SPACE);
    for (int quote = flag == option ? 0 : *option; argument && *at; at++) {
        if (*at == quote) quote = 0;
        else if (!quote && (*at == '"' || *at == '\'') && strchr(at + 1, *at)) quote = (unsigned char)*at;
        else *out++ = *(at += *at == '\\' && at[1] && strchr(special, at[1]));
    }
    if (argument) *out = 0;
    return argument;
}

/* Where the driver has a macro of that name too, its own may win: a header's does. Returns false on failure. */
static bool takes_effect(const struct asker *asker, const char *argument, const json_t *macros, bool *has_effect) {
    int length = (int)strcspn(argument + 2, "(= ");
    *has_effect = true;
    if (!json_is_string(json_object_getn(macros, argument + 2, (size_t)length))) return true;
    char *name = strndup(argument + 2, (size_t)length), *option = NULL;
    if (!name || asprintf(&option, "%.2s%s%s", argument, name, argument[1] == 'D' ? "=clsan_given" : "") < 0)
        option = NULL;
    json_auto_t *value = option ? value_with(asker, option, name) : NULL;
    *has_effect = !json_is_string(value) || !strcmp(json_string_value(value), "clsan_given");
    free(option);
    free(name);
    return value != NULL;
}

static bool add_option(const struct asker *asker, const char *option, const json_t *macros, json_t *arguments) {
    bool is_macro = strchr("DU", option_start(option)[1]), has_effect = true;
    char *argument = is_macro ? definition_of(asker, option) : path_of(option);
    bool is_added = argument && (!is_macro || takes_effect(asker, argument, macros, &has_effect)) &&
                    (!has_effect || json_array_append_new(arguments, wire_from_text(argument)) == 0);
    free(argument);
    return is_added;
}

json_t *defines_of(struct context *context, const struct target *target, const struct build_options *parts,
                   const json_t *macros) {
    struct asker asker = {context, target, parts->probe};
    json_auto_t *arguments = json_array();
    for (size_t i = 0; i < json_array_size(parts->defines); i++) {
        char *option = wire_to_text(json_array_get(parts->defines, i));
        bool is_added = option && add_option(&asker, option, macros, arguments);
        free(option);
        if (!is_added) return NULL;
    }
    return json_incref(arguments);
}
