/* Builds and reads records, and turns the bytes of users' files into text that JSON can hold. */
#include "report/record.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *const record_sides[2] = {"access", "other"};

static const char *first_variable(const char *const *names) {
    for (; *names; names++) {
        const char *value = getenv(*names);
        if (value && *value) return value;
    }
    return NULL;
}

static const char *rank(void) {
    return first_variable((const char *[]){"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID", NULL});
}

const char *record_job(void) {
    if (!rank()) return NULL;
    const char *job = first_variable((const char *[]){"PMIX_NAMESPACE", "PMI_KVSNAME", "SLURM_JOB_ID", NULL});
    return job ? job : "";
}

json_t *record_of_type(const char *type) {
    json_t *record = json_pack("{ss si}", "type", type, "pid", (int)getpid());
    const char *own_rank = rank();
    put_text(record, "job", record_job());
    if (own_rank) put_number(record, "rank", strtoll(own_rank, NULL, 10));
    return record;
}

char *record_line(const json_t *record) {
    enum { FLAGS = JSON_COMPACT | JSON_ENSURE_ASCII };
    size_t size = record ? json_dumpb(record, NULL, 0, FLAGS) : 0;
    char *line = size ? malloc(size + 2) : NULL;
    if (line && json_dumpb(record, line, size, FLAGS) == size) {
        memcpy(line + size, "\n", 2);
        return line;
    }
    free(line);
    return NULL;
}

/* The length of the well-formed UTF-8 sequence at `at`, or 0. */
static size_t sequence_length(const unsigned char *at, size_t left) {
    if (at[0] < 0x80) return 1;
    size_t length = at[0] < 0xc2 ? 0 : at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : at[0] < 0xf5 ? 4 : 0;
    if (!length || length > left) return 0;
    for (size_t i = 1; i < length; i++)
        if ((at[i] & 0xc0) != 0x80) return 0;
    bool overlong = (at[0] == 0xe0 && at[1] < 0xa0) || (at[0] == 0xf0 && at[1] < 0x90);
    bool no_character = (at[0] == 0xed && at[1] > 0x9f) || (at[0] == 0xf4 && at[1] > 0x8f);
    return overlong || no_character ? 0 : length;
}

json_t *string_of(const char *bytes, size_t size) {
    char *text = malloc(2 * size + 1), *end = text;
    if (!text) return NULL;
    for (const unsigned char *at = (const unsigned char *)bytes, *stop = at + size; at < stop;) {
        size_t length = sequence_length(at, (size_t)(stop - at));
        if (length) end = mempcpy(end, at, length);
        else {
            *end++ = (char)(0xc0 | *at >> 6);
            *end++ = (char)(0x80 | (*at & 0x3f));
        }
        at += length ? length : 1;
    }
    json_t *string = json_stringn_nocheck(text, (size_t)(end - text));
    free(text);
    return string;
}

size_t string_characters(const char *bytes, size_t size) {
    size_t count = 0;
    for (size_t at = 0; at < size; count++) {
        size_t length = sequence_length((const unsigned char *)bytes + at, size - at);
        at += length ? length : 1;
    }
    return count;
}

uint32_t string_next(const char **text) {
    const unsigned char *at = (const unsigned char *)*text;
    size_t length = sequence_length(at, strnlen(*text, 4));
    uint32_t character = length > 1 ? at[0] & (0xffU >> (length + 1)) : at[0];
    for (size_t i = 1; i < length; i++) character = character << 6 | (at[i] & 0x3f);
    *text += length ? length : 1;
    return character;
}

json_t *string_vformat(const char *format, va_list arguments) {
    char *text = NULL;
    int size = vasprintf(&text, format, arguments);
    if (size < 0) return NULL;
    json_t *string = string_of(text, (size_t)size);
    free(text);
    return string;
}

json_t *string_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_t *string = string_vformat(format, arguments);
    va_end(arguments);
    return string;
}

/* JSON has one type of number, and a tool that has filtered the records may write 3 as 3.0. */
static int64_t number_or_zero(const json_t *value) {
    double real = json_real_value(value);
    return json_is_real(value) && real > -0x1p63 && real < 0x1p63 ? (int64_t)real : json_integer_value(value);
}

void put_text(json_t *record, const char *key, const char *text) {
    if (text) json_object_set_new(record, key, string_of(text, strlen(text)));
}

void put_number(json_t *record, const char *key, int64_t number) {
    json_object_set_new(record, key, json_integer(number));
}

void put_sizes(json_t *record, const char *key, const uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) put_item(record, key, json_integer((json_int_t)numbers[i]));
}

void put_more(json_t *record, const char *key, int64_t more) {
    json_t *number = json_object_get(record, key);
    int64_t sum = 0;
    if (__builtin_add_overflow(number_or_zero(number), more, &sum)) sum = INT64_MAX;
    if (json_integer_set(number, sum)) put_number(record, key, sum);
}

void put_item(json_t *record, const char *key, json_t *item) {
    if (!json_is_array(json_object_get(record, key))) json_object_set_new(record, key, json_array());
    json_array_append_new(json_object_get(record, key), item);
}

void put_unique(json_t *record, const char *key, json_t *item) {
    const json_t *items = json_object_get(record, key);
    for (size_t i = json_array_size(items); i--;) {
        if (!json_equal(json_array_get(items, i), item)) continue;
        json_decref(item);
        return;
    }
    put_item(record, key, item);
}

json_t *put_object(json_t *record, const char *key) {
    if (!json_is_object(json_object_get(record, key))) json_object_set_new(record, key, json_object());
    return json_object_get(record, key);
}

static const char *text_or_empty(const json_t *value) { return json_is_string(value) ? json_string_value(value) : ""; }

const char *get_text(const json_t *record, const char *key) { return text_or_empty(json_object_get(record, key)); }
int64_t get_number(const json_t *record, const char *key) { return number_or_zero(json_object_get(record, key)); }
bool get_flag(const json_t *record, const char *key) { return json_is_true(json_object_get(record, key)); }
bool has_field(const json_t *record, const char *key) { return json_object_get(record, key) != NULL; }
bool text_is(const json_t *record, const char *key, const char *text) { return !strcmp(get_text(record, key), text); }
const char *item_text(const json_t *array, size_t index) { return text_or_empty(json_array_get(array, index)); }
int64_t item_number(const json_t *array, size_t index) { return number_or_zero(json_array_get(array, index)); }

const json_t *place_in_file(const json_t *place) {
    const json_t *host = json_object_get(place, "host");
    if (!has_field(place, "line") && has_field(host, "line")) place = host;
    return has_field(place, "origin") ? json_object_get(place, "origin") : place;
}

int64_t place_character(const json_t *place) {
    const json_t *mark = json_object_get(place, "mark");
    uint64_t count = (uint64_t)get_number(place, "column") - 1;
    if (mark) count = (uint64_t)get_number(place, "code_from") + (uint64_t)item_number(mark, 0);
    if (has_field(place, "character")) count = (uint64_t)get_number(place, "character");
    return count < INT32_MAX ? (int64_t)count : 0;
}
