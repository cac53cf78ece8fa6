#include "common/wire.h"

#include "common/facts.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool is_ascii(const char *text, size_t length) {
    uint64_t all = 0, eight = 0;
    size_t at = 0;
    for (; at + sizeof eight <= length; at += sizeof eight) all |= *(uint64_t *)memcpy(&eight, text + at, sizeof eight);
    for (; at < length; at++) all |= (unsigned char)text[at];
    return !(all & 0x8080808080808080U);
}

json_t *wire_from_text(const char *text) {
    if (is_ascii(text, strlen(text))) return json_string_nocheck(text);
    unsigned char *wide = malloc(2 * strlen(text) + 1), *out = wide;
    if (!wide) return NULL;
    for (const unsigned char *in = (const unsigned char *)text; *in; in++) {
        if (*in >= 0x80) *out++ = 0xc0 | *in >> 6;
        *out++ = *in >= 0x80 ? *in & 0xbf : *in;
    }
    json_t *value = json_stringn_nocheck((const char *)wide, (size_t)(out - wide));
    free(wide);
    return value;
}

char *wire_to_text(const json_t *value) {
    const unsigned char *in = (const unsigned char *)json_string_value(value);
    char *text = in ? malloc(json_string_length(value) + 1) : NULL, *out = text;
    if (!text) return NULL;
    if (is_ascii((const char *)in, json_string_length(value))) return memcpy(text, in, json_string_length(value) + 1);
    for (; *in; in++) {
        unsigned byte = *in;
        if (byte >= 0x80 && in[1]) byte = byte << 6 | (*++in & 0x3f);
        *out++ = (char)byte;
    }
    *out = 0;
    return text;
}

json_t *wire_from_rows(const void *rows, size_t count, size_t row_size) {
    json_t *array = json_array();
    for (size_t i = 0; i < count * row_size / sizeof(word); i++) {
        if (json_array_append_new(array, json_integer(((const word *)rows)[i])) == 0) continue;
        json_decref(array);
        return NULL;
    }
    return array;
}

void *wire_to_rows(const json_t *value, size_t *count, size_t row_size) {
    size_t words = json_array_size(value);
    word *rows = json_is_array(value) && words * sizeof(word) % row_size == 0 ? calloc(words + 1, sizeof(word)) : NULL;
    if (!rows) return NULL;
    for (size_t i = 0; i < words; i++) rows[i] = json_integer_value(json_array_get(value, i));
    *count = words * sizeof(word) / row_size;
    return rows;
}
