/* Records: the JSON objects that docs/formats.md describes. Every format is made from them, so that a run and
 * `clsan report` say the same. Like jansson's own functions, these take NULL for any record: once memory has run out,
 * fields go missing and nothing else happens. */
#pragma once

#include <jansson.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

enum { RECORD_FORMAT = 1 };

/* A new record of this process. */
json_t *record_of_type(const char *type);
/* The record as one line of ASCII with its newline, for the caller to free. */
char *record_line(const json_t *record);
/* What tells this run of an MPI launcher from others, or NULL outside of one. */
const char *record_job(void);

/* New strings. Bytes that are not UTF-8 are taken as Latin-1. */
json_t *string_of(const char *bytes, size_t size);
json_t *string_vformat(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));
json_t *string_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* How many characters string_of makes of these bytes. */
size_t string_characters(const char *bytes, size_t size);
/* Takes one character off the front of UTF-8 text that is not empty. */
uint32_t string_next(const char **text);

/* Sets nothing if `text` is NULL. */
void put_text(json_t *record, const char *key, const char *text);
void put_number(json_t *record, const char *key, int64_t number);
void put_sizes(json_t *record, const char *key, const uint64_t *numbers, size_t count);
/* Adds to a number, stopping at the largest. */
void put_more(json_t *record, const char *key, int64_t more);
/* Appends to an array, which is made if need be. Takes over the reference to `item`. */
void put_item(json_t *record, const char *key, json_t *item);
/* Likewise, unless an equal item is there. */
void put_unique(json_t *record, const char *key, json_t *item);
/* The object under `key`, which is made if need be. The record owns it. */
json_t *put_object(json_t *record, const char *key);

/* A field that is missing or of another type reads as "", 0 or false. */
const char *get_text(const json_t *record, const char *key);
int64_t get_number(const json_t *record, const char *key);
bool get_flag(const json_t *record, const char *key);
bool has_field(const json_t *record, const char *key);
bool text_is(const json_t *record, const char *key, const char *text);
const char *item_text(const json_t *array, size_t index);
int64_t item_number(const json_t *array, size_t index);

/* The keys of a finding's two sides. */
extern const char *const record_sides[2];

/* The object whose "file", "line" and "column" show a side or a note best: its origin under --source-root, itself, or
 * the host's call. */
const json_t *place_in_file(const json_t *place);
/* How many characters of its line come before a place. */
int64_t place_character(const json_t *place);
