/* The cache is one flat directory. An entry is written under a temporary name and renamed, so that a reader sees all of
 * it or none, and ends with a seal over its key and contents, so that damage is noticed. Entries become code that runs,
 * so only the user's own files are believed. When the directory outgrows its bound, the least recently used go. */
#include "common/cache.h"

#include "common/files.h"
#include "common/options.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { BLOCK_BYTES = 4096, SHARES = 16 };

void digest_add(struct digest *digest, const void *bytes, size_t size) {
    XXH128_hash_t part = XXH3_128bits(size ? bytes : "", size);
    uint64_t chain[] = {digest->low, digest->high, part.low64, part.high64, size};
    XXH128_hash_t whole = XXH3_128bits(chain, sizeof chain);
    *digest = (struct digest){whole.low64, whole.high64};
}

void digest_add_text(struct digest *digest, const char *text) { digest_add(digest, text, text ? strlen(text) : 0); }

static uint64_t bound(void) { return (uint64_t)options()->cache_size << 20; }

bool cache_path(char path[PATH_MAX], const char *shelf, struct digest key, const char *ending) {
    static const char *const homes[][2] = {
        {"CLSAN_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/clsan"}, {"HOME", "/.cache/clsan"}};
    digest_add_text(&key, CLSAN_VERSION);
    for (size_t i = 0; bound() && i < sizeof homes / sizeof *homes; i++) {
        const char *home = getenv(homes[i][0]);
        if (home && *home)
            return snprintf(path, PATH_MAX, "%s%s/%s-%016" PRIx64 "%016" PRIx64 "%s", home, homes[i][1], shelf,
                            key.high, key.low, ending) < PATH_MAX;
    }
    return false;
}

static bool entry_path(char path[PATH_MAX], const char *shelf, struct digest key) {
    return cache_path(path, shelf, key, ".clsan-cache");
}

static struct digest seal_of(const char *shelf, struct digest key, const void *bytes, size_t size) {
    digest_add_text(&key, shelf);
    digest_add(&key, bytes, size);
    return key;
}

static bool is_own_file(const struct stat *status) {
    return S_ISREG(status->st_mode) && status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

/* Takes the seal off the end of an entry, and says whether it fits. */
static bool unseal(const char *shelf, struct digest key, char *bytes, size_t *size) {
    if (*size < sizeof key) return false;
    *size -= sizeof key;
    struct digest seal = seal_of(shelf, key, bytes, *size);
    bool fits = !memcmp(bytes + *size, &seal, sizeof seal);
    bytes[*size] = '\0';
    return fits;
}

char *cache_load(const char *shelf, struct digest key, size_t *size) {
    char path[PATH_MAX];
    int file = entry_path(path, shelf, key) ? open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;
    if (file < 0) return NULL;
    struct stat status;
    char *bytes = !fstat(file, &status) && is_own_file(&status) ? descriptor_read(file, bound(), size) : NULL;
    if (bytes && unseal(shelf, key, bytes, size)) futimens(file, NULL);
    else {
        free(bytes);
        bytes = NULL;
    }
    close(file);
    return bytes;
}

struct entry {
    char name[NAME_MAX + 1];
    uint64_t size, used;
};

static int oldest_first(const void *a, const void *b) {
    uint64_t x = ((const struct entry *)a)->used, y = ((const struct entry *)b)->used;
    return (x > y) - (x < y);
}

/* Lists entries, and what crashed writers left, but nothing else that the user keeps in the same directory. */
static struct entry *list_entries(DIR *directory, size_t *count) {
    struct entry *entries = NULL;
    size_t capacity = 0;
    for (const struct dirent *found; (found = readdir(directory));) {
        struct stat status;
        if (fnmatch("*.clsan-cache*", found->d_name, 0) ||
            fstatat(dirfd(directory), found->d_name, &status, AT_SYMLINK_NOFOLLOW) || !is_own_file(&status))
            continue;
        if (*count == capacity) {
            struct entry *grown = realloc(entries, (capacity = 2 * capacity + 64) * sizeof *grown);
            if (!grown) break;
            entries = grown;
        }
        struct entry *entry = &entries[(*count)++];
        snprintf(entry->name, sizeof entry->name, "%s", found->d_name);
        entry->size = ((uint64_t)status.st_size + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
        entry->used = (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
    }
    return entries;
}

/* Returns how many bytes are still free. */
static uint64_t trim(const char *path) {
    DIR *directory = opendir(path);
    if (!directory) return 0;
    size_t count = 0;
    struct entry *entries = list_entries(directory, &count);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) total += entries[i].size;
    if (entries && total > bound()) qsort(entries, count, sizeof *entries, oldest_first);
    for (size_t i = 0; i < count && total > bound(); i++) {
        unlinkat(dirfd(directory), entries[i].name, 0);
        total -= entries[i].size;
    }
    free(entries);
    closedir(directory);
    return total < bound() ? bound() - total : 0;
}

void cache_store(const char *shelf, struct digest key, const void *bytes, size_t size) {
    char path[PATH_MAX], draft[PATH_MAX + 8];
    if (size > bound() / 2 || !entry_path(path, shelf, key) || !file_make_parents(path, 0700)) return;
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0) return;
    struct digest seal = seal_of(shelf, key, bytes, size);
    bool written = descriptor_write(file, bytes, size) && descriptor_write(file, &seal, sizeof seal);
    if (close(file) || !written || rename(draft, path)) unlink(draft);
    *strrchr(path, '/') = '\0';
    /* To list the directory takes longer than to store. Other processes may be filling the same room. */
    static _Atomic int64_t allowance;
    int64_t taken = (int64_t)(size + sizeof seal) + BLOCK_BYTES;
    if (atomic_fetch_sub(&allowance, taken) < taken) allowance = (int64_t)(trim(path) / SHARES);
}
