/* A value is its type, as one byte, and a number: its own, or the length of the text or the list that follows. */
#include "common/packed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The stream keeps its errors until it is closed. */
static void put_head(FILE *out, json_type type, uint64_t number) {
    (void)putc_unlocked((int)type, out);
    for (; number >= 0x80; number >>= 7) (void)putc_unlocked((int)(number & 0x7f) | 0x80, out);
    (void)putc_unlocked((int)number, out);
}

static void put_string(FILE *out, const char *text, size_t length) {
    put_head(out, JSON_STRING, length);
    (void)fwrite_unlocked(text, 1, length, out);
}

static void put(FILE *out, const json_t *value) {
    uint64_t number = (uint64_t)json_integer_value(value) + json_array_size(value) + json_object_size(value);
    if (json_is_real(value)) memcpy(&number, &(double){json_real_value(value)}, sizeof number);
    if (json_is_string(value)) put_string(out, json_string_value(value), json_string_length(value));
    else put_head(out, json_typeof(value), number);
    for (size_t i = 0; i < json_array_size(value); i++) put(out, json_array_get(value, i));
    for (void *at = json_object_iter((json_t *)value); at; at = json_object_iter_next((json_t *)value, at)) {
        put_string(out, json_object_iter_key(at), json_object_iter_key_len(at));
        put(out, json_object_iter_value(at));
    }
}

static char *pack(const json_t *value, size_t *size) {
    char *bytes = NULL;
    FILE *out = value ? open_memstream(&bytes, size) : NULL;
    if (!out) return NULL;
    put(out, value);
    bool has_failed = ferror(out);
    if (fclose(out) == 0 && !has_failed) return bytes;
    free(bytes);
    return NULL;
}

struct reader {
    const unsigned char *at, *end;
};

static bool take_head(struct reader *in, unsigned *type, uint64_t *number) {
    *number = 0;
    if (in->at == in->end) return false;
    *type = *in->at++;
    for (unsigned shift = 0; in->at < in->end && shift < 64; shift += 7) {
        *number |= (uint64_t)(*in->at & 0x7f) << shift;
        if (*in->at++ < 0x80) return true;
    }
    return false;
}

static json_t *take(struct reader *in);

static json_t *take_members(struct reader *in, json_t *whole, uint64_t count) {
    for (bool is_object = json_is_object(whole); whole && count; count--) {
        json_auto_t *key = is_object ? take(in) : NULL;
        json_t *member = take(in);
        if (is_object ? json_object_setn_new_nocheck(whole, json_string_value(key), json_string_length(key), member)
                      : json_array_append_new(whole, member)) {
            json_decref(whole);
            return NULL;
        }
    }
    return whole;
}

static json_t *take(struct reader *in) {
    unsigned type = 0;
    uint64_t number = 0;
    double real = 0;
    if (!take_head(in, &type, &number)) return NULL;
    switch (type) {
    case JSON_OBJECT: return take_members(in, json_object(), number);
    case JSON_ARRAY: return take_members(in, json_array(), number);
    case JSON_INTEGER: return json_integer((json_int_t)number);
    case JSON_REAL: return json_real(*(double *)memcpy(&real, &number, sizeof real));
    case JSON_TRUE: return json_true();
    case JSON_FALSE: return json_false();
    case JSON_NULL: return json_null();
    default: break;
    }
    if (type != JSON_STRING || number > (uint64_t)(in->end - in->at)) return NULL;
    in->at += number;
    return json_stringn_nocheck((const char *)in->at - number, number);
}

json_t *packed_load(const char *shelf, struct digest key) {
    size_t size = 0;
    char *bytes = cache_load(shelf, key, &size);
    if (!bytes) return NULL;
    struct reader in = {(const unsigned char *)bytes, (const unsigned char *)bytes + size};
    json_t *value = *bytes == '{' ? json_loadb(bytes, size, 0, NULL) : take(&in);
    free(bytes);
    return value;
}

void packed_store(const char *shelf, struct digest key, const json_t *value) {
    size_t size = 0;
    char *bytes = pack(value, &size);
    if (bytes) cache_store(shelf, key, bytes, size);
    free(bytes);
}

bool packed_digest(struct digest *key, const json_t *value) {
    size_t size = 0;
    char *bytes = pack(value, &size);
    bool is_packed = bytes != NULL;
    if (is_packed) digest_add(key, bytes, size);
    free(bytes);
    return is_packed;
}
