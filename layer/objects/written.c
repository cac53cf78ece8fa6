#include "layer/objects/written.h"

#include "common/options.h"
#include "layer/objects/hidden.h"

enum { MOST_LEARNT_RANGES = 1 << 14, COPY_BACKOFF = 16 };

struct written {
    struct lock lock;
    atomic_bool is_full;
    struct ranges known;
    _Atomic uint64_t epoch;
    struct ranges open; /* what may be written unseen, until all of the root's `openings` are closed */
    bool has_lost_opening;

    cl_mem map;
    struct ranges served; /* the bytes of which the map may know more than the host */
    /* What the host has learnt since the map was made, and the part of that which `queue` has yet to mark. Each queue
     * marks for itself, since nothing need order it after another. */
    struct ranges late, unmarked;
    cl_command_queue queue;
    uint64_t uses, next_copy;
};

static struct written *lock(struct memory *memory) {
    struct written *written = memory->root->written;
    if (!written || written->is_full) return NULL;
    lock_take(&written->lock);
    return written;
}

static void clear(struct memory *root) {
    struct written *written = root->written;
    ranges_clear(&written->known);
    ranges_clear(&written->served);
    ranges_clear(&written->late);
    ranges_clear(&written->unmarked);
    if (written->map) hidden_release_buffer(root->context, written->map);
    written->map = NULL;
}

static void unlock(struct memory *memory) {
    struct written *written = memory->root->written;
    if (ranges_cover(&written->known, (struct range){0, memory->root->size})) written->is_full = true;
    if (written->is_full) clear(memory->root);
    lock_drop(&written->lock);
}

/* Without the memory to note a range, all counts as written, which can only hide a finding. */
static void add(struct written *written, struct range range, bool map_has_it) {
    if (range.begin >= range.end || ranges_cover(&written->known, range)) return;
    bool is_noted = ranges_add(&written->known, range);
    if (written->map && !map_has_it)
        is_noted = is_noted && ranges_add(&written->late, range) && ranges_add(&written->unmarked, range);
    if (!is_noted) written->is_full = true;
}

static struct range in_root(const struct memory *memory, uint64_t begin, uint64_t end) {
    return (struct range){memory->origin + begin, memory->origin + (end < memory->size ? end : memory->size)};
}

void written_track(struct memory *root) {
    if (!(options()->checks & KIND_BIT(KIND_UNINITIALIZED_READ))) return;
    root->written = calloc(1, sizeof *root->written);
    if (root->written) lock_init(&root->written->lock, LOCK_WRITTEN);
}

void written_forget(struct memory *root) {
    if (!root->written) return;
    clear(root);
    ranges_clear(&root->written->open);
    free(root->written);
}

void written_add(struct memory *memory, size_t offset, size_t size) {
    memory->root->changes++;
    struct written *written = lock(memory);
    if (!written) return;
    add(written, in_root(memory, offset, offset + size), false);
    unlock(memory);
}

void written_open(struct memory *memory, size_t offset, size_t size) {
    struct written *written = memory->root->written;
    memory->root->openings++;
    memory->root->changes += size != 0;
    if (!written) return;
    lock_take(&written->lock);
    written->has_lost_opening |= !ranges_add(&written->open, in_root(memory, offset, offset + size));
    lock_drop(&written->lock);
    if (size) written_add(memory, offset, size);
}

void written_close(struct memory *memory) {
    unsigned openings = memory->root->openings;
    while (openings && !atomic_compare_exchange_weak(&memory->root->openings, &openings, openings - 1)) continue;
    struct written *written = memory->root->written;
    if (!written) return;
    lock_take(&written->lock);
    if (!memory->root->openings) ranges_clear(&written->open);
    lock_drop(&written->lock);
}

bool written_only_by_commands(const struct memory *memory) {
    return memory->root->kind == MEMORY_BUFFER && !memory->root->openings;
}

static void add_all(struct written *written, const struct ranges *ranges) {
    for (size_t i = 0; i < ranges->count; i++) add(written, ranges->at[i], false);
}

/* Launches on any queue may be using the map, so its marks cannot be taken back. All that it may have learnt counts as
 * written instead, and the next launch gets a new one. */
static void give_up_map(struct memory *root) {
    struct written *written = root->written;
    add_all(written, &written->served);
    struct ranges known = written->known;
    written->known = (struct ranges){0};
    clear(root);
    written->known = known;
}

static bool meets(const struct ranges *set, struct range range) {
    struct range shared;
    return ranges_meet(set, &(struct ranges){&range, 1, 1}, &shared);
}

void written_reset(struct memory *memory, size_t offset, size_t size) {
    struct written *written = memory->root->written;
    if (!written) return;
    struct range range = in_root(memory, offset, offset + size);
    lock_take(&written->lock);
    if (written->is_full && ranges_add(&written->known, (struct range){0, memory->root->size}))
        written->is_full = false;
    if (written->map && (meets(&written->served, range) || meets(&written->known, range))) give_up_map(memory->root);
    if (!written->has_lost_opening) ranges_remove(&written->known, range);
    add_all(written, &written->open);
    written->epoch++;
    unlock(memory);
}

uint64_t written_epoch(const struct memory *memory) { return memory->root->written ? memory->root->written->epoch : 0; }

void written_by_launch(struct memory *memory, const struct ranges *ranges, bool kept_map) {
    struct written *written = lock(memory);
    if (!written) return;
    for (size_t i = 0; i < ranges->count; i++)
        add(written, in_root(memory, ranges->at[i].begin, ranges->at[i].end), kept_map);
    unlock(memory);
}

/* Adds the known part of `window` to `found`, counting from the window's start. */
static bool cut(const struct written *written, struct range window, struct ranges *found) {
    for (size_t i = 0; i < written->known.count && written->known.at[i].begin < window.end; i++) {
        struct range each = written->known.at[i];
        if (each.end <= window.begin) continue;
        each.begin = each.begin > window.begin ? each.begin - window.begin : 0;
        each.end = (each.end < window.end ? each.end : window.end) - window.begin;
        if (!ranges_add(found, each)) return false;
    }
    return true;
}

void written_ranges(struct memory *memory, struct ranges *known) {
    struct written *written = lock(memory);
    if (!written) {
        ranges_add(known, (struct range){0, memory->size});
        return;
    }
    cut(written, in_root(memory, 0, memory->size), known);
    unlock(memory);
}

/* What only the source's map knows is taken to be all. */
void written_copy(struct memory *target, size_t target_offset, struct memory *source, size_t source_offset,
                  size_t size) {
    struct ranges copied = {0};
    struct written *written = lock(source);
    bool is_exact =
        written && !written->map && cut(written, in_root(source, source_offset, source_offset + size), &copied);
    if (written) unlock(source);
    if (!is_exact) written_add(target, target_offset, size);
    for (size_t i = 0; is_exact && i < copied.count; i++)
        written_add(target, target_offset + copied.at[i].begin, copied.at[i].end - copied.at[i].begin);
    ranges_clear(&copied);
}

bool written_in_full(struct memory *memory) {
    struct written *written = lock(memory);
    if (!written) return true;
    bool is_covered = ranges_cover(&written->known, in_root(memory, 0, memory->size));
    lock_drop(&written->lock);
    return is_covered;
}

bool written_has_map(struct memory *memory) {
    struct written *written = lock(memory);
    if (!written) return false;
    bool has_map = written->map != NULL;
    unlock(memory);
    return has_map;
}

/* It is made with its contents, as a fill on one queue could run after another queue's marks. */
static void make_map(struct memory *root) {
    struct written *written = root->written;
    unsigned char *marks = calloc(root->size, 1);
    if (!marks) return;
    for (size_t i = 0; i < written->known.count; i++)
        memset(marks + written->known.at[i].begin, 1, written->known.at[i].end - written->known.at[i].begin);
    written->map = hidden_buffer(root->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, root->size, marks);
    written->uses = 0;
    written->next_copy = 1;
    free(marks);
}

cl_mem written_map(struct memory *memory, struct chain *chain) {
    struct written *written = lock(memory);
    if (!written) return NULL;
    if (!written->map) make_map(memory->root);
    bool keeps_order = written->queue == chain->queue->handle && !chain->queue->out_of_order;
    const struct ranges *due = keeps_order ? &written->unmarked : &written->late;
    bool is_ready = written->map && ranges_add(&written->served, in_root(memory, 0, memory->size));
    for (size_t i = 0; is_ready && i < due->count; i++)
        is_ready = chain_fill(chain, written->map, 1, due->at[i].begin, due->at[i].end - due->at[i].begin);
    ranges_clear(&written->unmarked);
    written->queue = is_ready ? chain->queue->handle : NULL;
    cl_mem map = is_ready && driver.clRetainMemObject(written->map) == CL_SUCCESS ? written->map : NULL;
    unlock(memory);
    return map;
}

bool written_wants_copy(struct memory *memory) {
    struct written *written = lock(memory);
    if (!written) return false;
    bool is_due = ++written->uses == written->next_copy;
    if (is_due) written->next_copy *= COPY_BACKOFF;
    unlock(memory);
    return is_due;
}

void written_learn(struct memory *memory, const unsigned char *map, uint64_t epoch) {
    struct written *written = lock(memory);
    if (!written) return;
    const unsigned char *end = map + (epoch == written->epoch ? memory->root->size : 0);
    for (const unsigned char *at = map;
         written->known.count < MOST_LEARNT_RANGES && (at = memchr(at, 1, (size_t)(end - at)));) {
        const unsigned char *gap = memchr(at, 0, (size_t)(end - at));
        add(written, (struct range){(uint64_t)(at - map), (uint64_t)((gap ? gap : end) - map)}, true);
        at = gap ? gap : end;
    }
    unlock(memory);
}
