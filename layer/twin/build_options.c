#include "layer/twin/build_options.h"

#include "common/wire.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static char *skip_space(char *text) {
    while (isspace((unsigned char)*text)) text++;
    return text;
}

/* Cuts the next option off, in place. It reaches to the next word, outside quotes, that starts with a dash. */
static char *next_option(char **text) {
    char *option = skip_space(*text), *at = option;
    for (char quote = 0; *at; at++) {
        if (*at == '\\' && at[1]) at++;
        else if (*at == quote) quote = 0;
        else if (quote) continue;
        else if ((*at == '"' || *at == '\'') && strchr(at + 1, *at)) quote = *at;
        else if (isspace((unsigned char)*at) && (!*skip_space(at) || *option_start(skip_space(at)) == '-')) break;
    }
    *text = at + (*at != 0);
    *at = 0;
    return *option ? option : NULL;
}

static bool is_for_preprocessor(const char *option) {
    return (option[0] == '-' && option[1] && strchr("DUI", option[1])) ||
           !strncmp(option, "-include", strlen("-include"));
}

/* The twin's own code needs OpenCL C 1.2, and is always a whole program. */
static bool suits_twin(const char *option) {
    return strcmp(option, "-cl-std=CL1.0") != 0 && strcmp(option, "-cl-std=CL1.1") != 0 &&
           strcmp(option, "-create-library") != 0 && strcmp(option, "-enable-link-options") != 0;
}

static void append(char *options, const char *option) { *stpcpy(options + strlen(options), option) = ' '; }

static bool sort_option(const char *option, struct build_options *parts) {
    const char *start = option_start(option);
    if (is_for_preprocessor(start)) {
        if (start[1] == 'I') append(parts->search, option);
        return json_array_append_new(parts->defines, wire_from_text(option)) == 0;
    }
    if (!strncmp(start, "-Werror", strlen("-Werror"))) return true;
    if (suits_twin(option)) append(parts->twin, option);
    if (suits_twin(option) || strstr(option, "-cl-std")) {
        append(parts->probe, option);
        append(parts->search, option);
    }
    return true;
}

bool build_options_split(const char *text, struct build_options *parts) {
    size_t room = strlen(text) + 2;
    char *copy = strdup(text), *rest = copy;
    *parts = (struct build_options){json_array(), calloc(room, 1), calloc(room, 1), calloc(room, 1)};
    bool is_whole = copy && parts->defines && parts->probe && parts->search && parts->twin;
    for (char *option; is_whole && (option = next_option(&rest));) is_whole = sort_option(option, parts);
    free(copy);
    return is_whole;
}

void build_options_free(struct build_options *parts) {
    json_decref(parts->defines);
    free(parts->probe);
    free(parts->search);
    free(parts->twin);
}
