#include "rewriter/explain/storage.h"

#include "common/scalars.h"

#include <string.h>

enum { MOST_MISSED = 32 };

static const struct type pointer_type = {.kind = TYPE_POINTER, .size = 8, .name = "pointer"};
static GPtrArray *all, *shared;

static void storage_free(void *storage) {
    g_hash_table_destroy(((struct storage *)storage)->cells);
    g_free(storage);
}

struct storage *storage_new(const struct variable *variable, int64_t size) {
    if (!all) all = g_ptr_array_new_with_free_func(storage_free), shared = g_ptr_array_new();
    struct storage storage = {variable, size, .cells = g_hash_table_new(NULL, NULL)};
    storage.is_shared = variable && (variable->facts.space == AS_GLOBAL || variable->facts.space == AS_LOCAL);
    g_ptr_array_add(all, g_memdup2(&storage, sizeof storage));
    if (storage.is_shared) g_ptr_array_add(shared, all->pdata[all->len - 1]);
    return all->pdata[all->len - 1];
}

void storages_clear(void) {
    if (all) g_ptr_array_set_size(all, 0), g_ptr_array_set_size(shared, 0);
}

void storage_forget(struct storage *storage) {
    g_hash_table_remove_all(storage->cells);
    storage->bytes = NULL;
    storage->contents = NULL;
}

void storages_forget_shared(void) {
    EACH (struct storage, storage, shared)
        if (storage->variable->facts.written) storage_forget(storage);
}

struct term *storage_address(struct storage *storage, int64_t offset) {
    struct term *address = term_integer(&pointer_type, offset);
    address->object = storage;
    return address;
}

static struct term *cell_at(const struct storage *storage, int64_t offset) {
    return g_hash_table_lookup(storage->cells, GSIZE_TO_POINTER(offset));
}

static bool holds(const struct storage *storage, int64_t offset, int64_t size) {
    return offset >= 0 && (storage->size < 0 || offset <= storage->size - size);
}

static struct term *part_of(struct term *address, int64_t offset) {
    return offset ? term_advance(address, term_integer(&term_long, offset), 1) : address;
}

static char letter_of(const struct type *type) {
    int rank = __builtin_ctzll((unsigned long long)type->size) & 3;
    if (is_real(type)) return ".hfd"[rank];
    return (char)(type_is_integer(type) ? (type->is_signed ? "csil" : "CSIL")[rank] : '.');
}

static struct number decode(const char *digits, const struct type *type) {
    unsigned char bytes[sizeof(uint64_t)];
    char letter = letter_of(type);
    if (!scalar_size(letter) || strnlen(digits, 2 * scalar_size(letter)) < 2 * scalar_size(letter))
        return (struct number){0};
    for (size_t i = 0; i < scalar_size(letter); i++)
        bytes[i] = (unsigned char)(g_ascii_xdigit_value(digits[2 * i]) << 4 | g_ascii_xdigit_value(digits[2 * i + 1]));
    uint64_t bits = scalar_bits(letter, bytes);
    return is_real(type) ? (struct number){true, .real = scalar_real(letter, bits)}
                         : (struct number){true, .integer = (int64_t)bits};
}

static void fetch(const struct storage *storage, int64_t offset, struct term *loaded) {
    char name[48];
    g_snprintf(name, sizeof name, "%d %" G_GINT64_FORMAT, storage->argument, offset / CLSAN_CHUNK_BYTES);
    const json_t *chunk = json_object_get(storage->contents->sent, name);
    size_t at = 2 * (size_t)(offset % CLSAN_CHUNK_BYTES);
    if (at < json_string_length(chunk)) loaded->number = decode(json_string_value(chunk) + at, loaded->type);
    GPtrArray *missed = storage->contents->missed;
    unsigned place = missed->len;
    if (!chunk && !g_ptr_array_find_with_equal_func(missed, name, g_str_equal, &place) && place < MOST_MISSED)
        g_ptr_array_add(missed, g_strdup(name));
    if (!chunk && place < MOST_MISSED) loaded->wants = 1U << place;
}

static bool is_overlapped(const struct storage *storage, int64_t offset, int64_t size) {
    for (int64_t at = offset - 7; g_hash_table_size(storage->cells) && at < offset + size; at++)
        if (cell_at(storage, at) && at + cell_at(storage, at)->type->size > offset) return true;
    return false;
}

/* What is loaded is kept, so that a test of it and a use of it are of one term. */
static struct term *load_scalar(struct term *address, const struct type *type, struct spot spot) {
    struct storage *storage = address->number.is_known ? address->object : NULL;
    int64_t offset = address->number.integer;
    struct term *cell = storage ? cell_at(storage, offset) : NULL;
    if (cell && cell->type->size == type->size && cell->type->kind == type->kind) return term_convert(type, spot, cell);
    struct term *loaded = term_new((struct term){TERM_LOADED, .type = type, .spot = spot, .a = address});
    if (!storage || !storage->bytes) loaded->varies |= WITH_DATA;
    if (!storage || is_overlapped(storage, offset, type->size)) return loaded;
    if (!holds(storage, offset, type->size)) {
        loaded->number.is_known = type->kind != TYPE_POINTER; /* the twin gives such a load 0 */
        return loaded;
    }
    if (storage->bytes) loaded->number = decode(storage->bytes + 2 * offset, type);
    if (storage->contents) fetch(storage, offset, loaded);
    g_hash_table_insert(storage->cells, GSIZE_TO_POINTER(offset), loaded);
    return loaded;
}

static void copy_cells(const struct storage *from, int64_t begin, int64_t size, struct storage *to, int64_t at) {
    GHashTableIter each;
    void *offset, *cell;
    for (g_hash_table_iter_init(&each, from->cells); g_hash_table_iter_next(&each, &offset, &cell);) {
        int64_t within = (int64_t)GPOINTER_TO_SIZE(offset) - begin;
        if (within >= 0 && within < size) g_hash_table_insert(to->cells, GSIZE_TO_POINTER(at + within), cell);
    }
}

struct term *storage_load(struct term *address, const struct type *type, struct spot spot) {
    if (type->kind == TYPE_VECTOR) {
        struct term *vector = term_lanes(type);
        for (int i = 0; i < type->count; i++) {
            vector->lanes[i] = load_scalar(part_of(address, i * type->element->size), type->element, spot);
            if (vector->lanes[i]->kind == TERM_LOADED && vector->lanes[i]->spot.node == spot.node)
                vector->lanes[i]->lane = i + 1;
        }
        return vector;
    }
    if (type->kind != TYPE_RECORD && type->kind != TYPE_ARRAY) return load_scalar(address, type, spot);
    const struct storage *from = address->object;
    struct storage *copy = storage_new(NULL, type->size);
    if (from && address->number.is_known && holds(from, address->number.integer, type->size)) {
        copy_cells(from, address->number.integer, type->size, copy, 0);
        if (from->bytes) copy->bytes = from->bytes + 2 * address->number.integer;
    }
    return term_new((struct term){TERM_WHOLE, .type = type, .object = copy});
}

static gboolean overlaps(void *offset, void *cell, void *range) {
    int64_t at = (int64_t)GPOINTER_TO_SIZE(offset);
    return at < ((int64_t *)range)[1] && at + ((struct term *)cell)->type->size > ((int64_t *)range)[0];
}

static void clear_range(struct storage *storage, int64_t offset, int64_t size) {
    int64_t range[] = {offset, offset + size};
    if (g_hash_table_size(storage->cells) < size + 8) g_hash_table_foreach_remove(storage->cells, overlaps, range);
    else
        for (int64_t at = offset - 7; at < offset + size; at++)
            if (cell_at(storage, at) && overlaps(GSIZE_TO_POINTER(at), cell_at(storage, at), range))
                g_hash_table_remove(storage->cells, GSIZE_TO_POINTER(at));
}

void storage_store(struct term *address, struct term *value) {
    struct storage *storage = address->object;
    int64_t offset = address->number.integer, size = value->type->size;
    if (!storage) {
        EACH (struct storage, any, all)
            if (any->variable && any->variable->address_taken) storage_forget(any);
        return;
    }
    if (!address->number.is_known) storage_forget(storage);
    if (!address->number.is_known || !holds(storage, offset, size)) return;
    clear_range(storage, offset, size);
    if (value->kind == TERM_WHOLE) {
        storage->bytes = size == storage->size ? value->object->bytes : NULL;
        copy_cells(value->object, 0, size, storage, offset);
    } else if (value->type->kind == TYPE_VECTOR) {
        for (int i = 0; i < value->type->count; i++)
            g_hash_table_insert(storage->cells, GSIZE_TO_POINTER(offset + i * value->type->element->size),
                                term_lane(value, i));
    } else if (value->type->kind == TYPE_RECORD || value->type->kind == TYPE_ARRAY) storage->bytes = NULL;
    else g_hash_table_insert(storage->cells, GSIZE_TO_POINTER(offset), value);
}

static enum CXVisitorResult list_field(CXCursor field, CXClientData offsets) {
    int64_t offset = clang_Cursor_getOffsetOfField(field) / 8;
    g_array_append_val((GArray *)offsets, offset);
    return CXVisit_Continue;
}

GArray *offsets_within(const struct type *type) {
    GArray *offsets = g_array_new(false, false, sizeof(int64_t));
    if (type->kind == TYPE_RECORD) clang_Type_visitFields(type->clang, list_field, offsets);
    for (int64_t i = 0; type->kind == TYPE_ARRAY && i < type->count; i++)
        g_array_append_vals(offsets, &(int64_t){i * type->element->size}, 1);
    return offsets;
}

/* Only numbers and arrays of them, as far as they are listed in order. */
static void initialise(struct storage *storage, int64_t offset, const struct type *type, CXCursor cursor) {
    if (type->kind == TYPE_ARRAY && cursor.kind == CXCursor_InitListExpr) {
        g_autoptr(GArray) elements = unit_children(cursor);
        for (unsigned i = 0; i < elements->len; i++) {
            CXCursor element = g_array_index(elements, CXCursor, i);
            if (clang_getCursorType(element).kind == CXType_Void) return;
            initialise(storage, offset + i * type->element->size, type->element, element);
        }
    }
    CXEvalResult result = type_is_integer(type) || is_real(type) ? clang_Cursor_Evaluate(cursor) : NULL;
    if (!result) return;
    struct term *value = term_integer(type, clang_EvalResult_getAsLongLong(result));
    if (is_real(type)) value->number.real = clang_EvalResult_getAsDouble(result);
    if (clang_EvalResult_getKind(result) == (is_real(type) ? CXEval_Float : CXEval_Int))
        storage_store(storage_address(storage, offset), value);
    clang_EvalResult_dispose(result);
}

void storage_initialise(struct storage *storage) {
    CXCursor cursor = clang_Cursor_getVarDeclInitializer(storage->variable->cursor);
    if (!clang_Cursor_isNull(cursor)) initialise(storage, 0, storage->variable->type, cursor);
}
