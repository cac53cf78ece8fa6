#include "layer/commands/mappings.h"
#include "layer/commands/doubts.h"

#include <utlist.h>

enum { MAPPINGS_KEPT = 256 }; /* for each root */

struct mapping {
    struct mapping *next;
    const void *pointer;
    uint64_t serial, space; /* of the object that was mapped, which may be gone */
    size_t count;           /* of the maps that returned this pointer */
    struct use use;         /* without its memory */
    const char *call;
    struct callers callers;
    ticket ticket;
};

static struct lock lock = LOCK(LOCK_MAPPINGS);

struct mappings {
    struct mapping *_Atomic first; /* changes under the lock */
};

static void free_mappings(void *data, void *root) {
    (void)root;
    for (struct mapping *mapping = ((struct mappings *)data)->first, *next = NULL; mapping; mapping = next) {
        next = mapping->next;
        free(mapping);
    }
}

static const struct attachment_key key = {sizeof(struct mappings), NULL, free_mappings};

static struct mapping *first_of(const struct memory *memory) {
    struct mappings *mappings = record_attached(memory->root, &key);
    return mappings ? mappings->first : NULL;
}

bool mappings_any(const struct memory *memory) { return first_of(memory); }

static struct mapping *find(const struct transfer *transfer) {
    const struct memory *memory = transfer->target.memory;
    struct mapping *mapping = first_of(memory);
    while (mapping && (mapping->pointer != transfer->mapped || mapping->serial != memory_whole(memory)->serial))
        mapping = mapping->next;
    return mapping;
}

/* An unmap does not say which of the maps with one pointer it ends, so only what they share is sure to stay mapped. */
static void narrow(struct use *kept, const struct use *other) {
    if (other->block.width < kept->block.width) kept->block.width = other->block.width;
    if (other->block.rows < kept->block.rows) kept->block.rows = other->block.rows;
    if (other->block.slices < kept->block.slices) kept->block.slices = other->block.slices;
    kept->hull.end = block_row_start(kept->block, kept->block.rows * kept->block.slices - 1) + kept->block.width;
    kept->writes &= other->writes;
}

static void add(const struct transfer *map, const struct command *command) {
    const struct use *use = command->uses;
    struct mappings *mappings = record_attach(use->memory->root, &key);
    if (!mappings) return;
    struct mapping *first = mappings->first, *mapping = NULL;
    size_t count = 0;
    LL_COUNT(first, mapping, count);
    mapping = count < MAPPINGS_KEPT ? malloc(sizeof *mapping) : NULL;
    if (!mapping) return;
    *mapping = (struct mapping){.next = first,
                                .pointer = map->mapped,
                                .serial = memory_whole(use->memory)->serial,
                                .space = use_space(use),
                                .count = 1,
                                .use = {.arg = -1, .writes = use->writes, .hull = use->hull, .block = use->block},
                                .call = map->call,
                                .callers = map->callers,
                                .ticket = command->ordered.ticket};
    mappings->first = mapping;
}

void mappings_open(const struct transfer *map, const struct command *command) {
    command->uses->memory->root->was_mapped = true;
    lock_take(&lock);
    struct mapping *mapping = find(map);
    if (mapping) narrow(&mapping->use, command->uses);
    else add(map, command);
    /* Maps of SVM are not counted. */
    if (mapping && map->target.handle) mapping->count++;
    lock_drop(&lock);
}

bool mappings_close(const struct transfer *unmap, struct use *use) {
    struct memory *memory = unmap->target.memory;
    if (!memory) return false;
    lock_take(&lock);
    struct mapping *mapping = find(unmap), *first = first_of(memory);
    bool is_known = mapping != NULL;
    if (is_known) {
        *use = mapping->use;
        use->memory = memory;
    }
    if (is_known && --mapping->count == 0) {
        LL_DELETE(first, mapping);
        ((struct mappings *)record_attached(memory->root, &key))->first = first;
        free(mapping);
    }
    lock_drop(&lock);
    return is_known;
}

/* Copies the mapping at `index` among those that the use may clash with, so that no lock is held to compare them. */
static bool copy_candidate(const struct use *use, size_t index, struct mapping *copy) {
    bool found = false;
    lock_take(&lock);
    for (const struct mapping *mapping = first_of(use->memory); mapping && !found; mapping = mapping->next) {
        if (mapping->space != use_space(use)) continue;
        *copy = *mapping;
        copy->use.memory = use->memory;
        found = use_may_clash(use, &copy->use) && index-- == 0;
    }
    lock_drop(&lock);
    return found;
}

static void compare(struct command *command, const struct use *use, const struct mapping *mapping) {
    struct command *map =
        command_of_unmap(&(struct transfer){.call = mapping->call, .callers = mapping->callers}, &mapping->use);
    if (!map) return;
    struct range bytes;
    command_list_bytes(command);
    command_list_bytes(map);
    if (ranges_meet(&use->bytes, &map->uses->bytes, &bytes))
        command_report_race((struct command *[]){command, map}, (const struct use *[]){use, map->uses}, bytes,
                            MISUSE_MAPPED);
    else if (use->is_vague) doubts_add(command, map, MISUSE_MAPPED);
    record_release(map);
}

void mappings_check(struct command *command) {
    for (const struct use *use = command->uses; use < command->uses + command->use_count; use++) {
        if (!use->memory || !use->memory->root->was_mapped || !mappings_any(use->memory)) continue;
        /* Behind a user event, it may well run after an unmap that is still to come. */
        if (order_progress(command->ordered.ticket) != PROGRESS_FREE) return;
        struct mapping mapping;
        for (size_t i = 0; copy_candidate(use, i, &mapping); i++)
            if (order_progress(mapping.ticket) != PROGRESS_GATED) compare(command, use, &mapping);
    }
}
