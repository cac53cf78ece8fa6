#include "layer/process/labels.h"

#include "common/locks.h"

#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* The chain keeps old labels reachable, for the sake of the application's leak checker. */
struct link {
    struct label label;
    const struct link *earlier;
};

static struct lock lock = LOCK(LOCK_LABELS);
static const struct link *_Atomic latest;

static int compare(const void *a, const void *b) { return strcmp(a, b); }

const char *text_keep(const char *text) {
    static void *texts;
    char *copy = text ? strdup(text) : NULL;
    if (!copy) return NULL;
    lock_take(&lock);
    char **node = tsearch(copy, &texts, compare), *kept = node ? *node : NULL;
    lock_drop(&lock);
    if (kept != copy) free(copy);
    return kept; // NOLINT(clang-analyzer-unix.Malloc): the tree has it
}

void label_begin(const char *text) {
    const char *kept = text_keep(text);
    struct link *link = malloc(sizeof *link);
    if (!link) return;
    lock_take(&lock);
    const struct link *earlier = latest;
    *link = (struct link){{kept, earlier ? earlier->label.number + 1 : 1}, earlier};
    latest = link;
    lock_drop(&lock);
}

const struct label *label_current(void) {
    const struct link *link = latest;
    return link ? &link->label : NULL;
}
