#include "layer/twin/build_options.h"

#include "common/wire.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Cuts the next word off, in place. Double quotes keep spaces in a word, and are removed unless they are escaped. */
static char *next_word(char **text) {
    char *in = *text;
    while (isspace((unsigned char)*in)) in++;
    char *word = in, *out = in;
    for (bool is_quoted = false; *in && (is_quoted || !isspace((unsigned char)*in)); in++) {
        bool is_escape = *in == '\\' && in[1] == '"';
        if (*in == '"') is_quoted = !is_quoted;
        else *out++ = *(in += is_escape);
    }
    *text = in + (*in != 0);
    *out = 0;
    return in == word ? NULL : word;
}

static bool is_for_preprocessor(const char *word) {
    return (word[0] == '-' && word[1] && strchr("DUI", word[1])) || !strcmp(word, "-include");
}

/* The twin's own code needs OpenCL C 1.2, and is always a whole program. */
static bool suits_twin(const char *word) {
    return strcmp(word, "-cl-std=CL1.0") != 0 && strcmp(word, "-cl-std=CL1.1") != 0 &&
           strcmp(word, "-create-library") != 0 && strcmp(word, "-enable-link-options") != 0;
}

static void append(char *options, const char *word) { *stpcpy(options + strlen(options), word) = ' '; }

bool build_options_split(const char *text, struct build_options *parts) {
    size_t room = strlen(text) + 2;
    char *copy = strdup(text), *rest = copy;
    *parts = (struct build_options){json_array(), calloc(room, 1), calloc(room, 1)};
    bool is_whole = copy && parts->defines && parts->probe && parts->twin, takes_value = false;
    for (char *word; is_whole && (word = next_word(&rest));) {
        if (takes_value || is_for_preprocessor(word)) {
            is_whole = json_array_append_new(parts->defines, wire_from_text(word)) == 0;
            takes_value = !takes_value && (!word[2] || word[1] == 'i');
        } else if (strcmp(word, "-Werror") != 0) {
            if (suits_twin(word) || strstr(word, "-cl-std")) append(parts->probe, word);
            if (suits_twin(word)) append(parts->twin, word);
        }
    }
    free(copy);
    return is_whole;
}

void build_options_free(struct build_options *parts) {
    json_decref(parts->defines);
    free(parts->probe);
    free(parts->twin);
}
