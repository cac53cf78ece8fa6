/* Squeezes text, and finds the way back. */
#include "cli/base/squeeze.h"

#include <string.h>

static const char *next_kept(const char *at, const char *end) {
    for (; at < end; at++) {
        if (*at == '\\' && at + 1 < end && strchr("nrt", at[1])) at++;
        else if (g_ascii_isgraph(*at) && *at != '"' && *at != '\\') break;
    }
    return at;
}

GString *squeeze(const char *text, size_t size) {
    GString *squeezed = g_string_sized_new(size);
    for (const char *end = text + size; (text = next_kept(text, end)) < end; text++) g_string_append_c(squeezed, *text);
    return squeezed;
}

const char *squeeze_origin(const char *text, size_t size, size_t index) {
    const char *end = text + size, *at = next_kept(text, end);
    while (index-- && at < end) at = next_kept(at + 1, end);
    return at;
}
