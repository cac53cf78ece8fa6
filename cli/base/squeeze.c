/* Squeezes text, and finds the way back. */
#include "cli/base/squeeze.h"

#include <stdbool.h>
#include <string.h>

static bool is_kept(unsigned char letter) { return (letter - 0x21U < 0x5e) & (letter != '"') & (letter != '\\'); }

static bool is_escaped_space(const char *at, const char *end) {
    return *at == '\\' && at + 1 < end && strchr("nrt", at[1]);
}

static const char *next_kept(const char *at, const char *end) {
    while (at < end && !is_kept((unsigned char)*at)) at += 1 + is_escaped_space(at, end);
    return at;
}

/* Whole source trees come through here, so it has no branch on whether a letter is kept. */
GString *squeeze(const char *text, size_t size) {
    GString *squeezed = g_string_set_size(g_string_sized_new(size), size);
    char *out = squeezed->str;
    for (const char *end = text + size; text < end; text++) {
        *out = *text;
        out += is_kept((unsigned char)*text);
        if (is_escaped_space(text, end)) text++;
    }
    return g_string_truncate(squeezed, (size_t)(out - squeezed->str));
}

const char *squeeze_origin(const char *text, size_t size, size_t index) {
    const char *end = text + size, *at = next_kept(text, end);
    while (index-- && at < end) at = next_kept(at + 1, end);
    return at;
}
