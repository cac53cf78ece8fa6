/* How bytes and rows of words travel in the JSON between the library and the rewriter. Kernel source need not be UTF-8,
 * so each byte is written as the character of that number. Every function returns NULL if memory runs out or the value
 * has another shape; the caller owns what it returns. */
#pragma once

#include <jansson.h>
#include <stddef.h>

json_t *wire_from_text(const char *text);
char *wire_to_text(const json_t *value);

/* `rows` is an array of `count` structs from facts.h, each of `row_size` bytes. */
json_t *wire_from_rows(const void *rows, size_t count, size_t row_size);
void *wire_to_rows(const json_t *value, size_t *count, size_t row_size);
