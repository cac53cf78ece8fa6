/* A variable or a buffer, as one work-item sees it: the terms that it has stored there, over what was there before. */
#pragma once

#include "rewriter/explain/term.h"

/* The bytes of buffers, of which the library sends the chunks that are asked for. */
struct contents {
    const json_t *sent; /* from "ARGUMENT CHUNK" to its bytes in hexadecimal */
    GPtrArray *missed;  /* such names; a term's `wants` has a bit for each */
};

struct storage {
    const struct variable *variable; /* NULL for a copy */
    int64_t size;                    /* -1 if it is not known */
    bool is_shared;
    GHashTable *cells; /* from an offset to the scalar that starts there */

    /* Under the cells lies one of these, or nothing that is known. */
    const char *bytes; /* in hexadecimal */
    struct contents *contents;
    int argument;
};

/* It lives until the next storages_clear. */
struct storage *storage_new(const struct variable *variable, int64_t size);
void storages_clear(void);
/* Makes all that it holds unknown. */
void storage_forget(struct storage *storage);
/* Does that to what other work-items may have changed, as at a barrier. */
void storages_forget_shared(void);

struct term *storage_address(struct storage *storage, int64_t offset);
struct term *storage_load(struct term *address, const struct type *type, struct spot spot);
void storage_store(struct term *address, struct term *value);

/* Fills a constant at program scope from its initialiser. */
void storage_initialise(struct storage *storage);
/* The offsets, in order, of the members of a struct or the elements of an array: an array of int64_t. */
GArray *offsets_within(const struct type *type);
