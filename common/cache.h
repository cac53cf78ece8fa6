/* Files kept between runs, in CLSAN_CACHE_DIR or under XDG_CACHE_HOME. An entry that is missing, damaged or cannot be
 * written is simply not there. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct digest {
    uint64_t low, high;
};

/* Folds bytes, and their length, into a digest that starts zeroed. */
void digest_add(struct digest *digest, const void *bytes, size_t size);
/* Likewise for a string; NULL counts as empty. */
void digest_add_text(struct digest *digest, const char *text);

/* Returns the entry, with a NUL after its `*size` bytes, or NULL. The caller frees it. */
char *cache_load(const char *shelf, struct digest key, size_t *size);
void cache_store(const char *shelf, struct digest key, const void *bytes, size_t size);

/* A name in the cache's directory for something else than an entry. Returns false if there is no cache. */
bool cache_path(char path[PATH_MAX], const char *shelf, struct digest key, const char *ending);
