/* Matches kernel text to files. A kernel reaches the driver as a string, perhaps behind a prelude or joined with
 * others, and its file may be a host program's. So each place is matched by itself: a few squeezed bytes at the place
 * are the anchor, and of all the files that hold the anchor, the one that agrees furthest around it wins. */
#include "cli/locate/match.h"

#include "cli/base/squeeze.h"
#include "common/files.h"
#include "report/source.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum {
    ANCHOR_SIZE = sizeof(int64_t),
    LEAST_AGREEMENT = 40, /* squeezed bytes, so that a common line alone is no match */
    SURE_AGREEMENT = 1024,
    MOST_AGREEMENT = 4096,
    LINE_REACH = 40, /* how much of a long line must agree, on each side of the place */
    FILE_LIMIT = 8 << 20,
    SCOUT_STRIDE = LEAST_AGREEMENT - ANCHOR_SIZE, /* so that every match holds a scout's anchor */
    MOST_SCOUTED = 512 << 10,
    SIEVE_BITS = 18
};

/* A place that is being looked for. Its positions are in the squeezed text. */
struct wanted {
    json_t *place; /* NULL for a scout */
    const GString *text;
    size_t at, anchor_at, line_begin, line_end;
    int64_t anchor;
    size_t agreement, file_size; /* of the best match so far */
    json_t *origin;
    bool is_ambiguous, is_sure, is_trusted;
};

struct matcher {
    const char *root;
    GHashTable *texts;   /* from a source's id to its squeezed text */
    GHashTable *anchors; /* from an anchor to a GSList of those who want it */
    GHashTable *offered; /* the real paths of the files so far */
    GPtrArray *wanted, *scouts;
    bool is_hopeless;
    bool sieve[1 << SIEVE_BITS]; /* by a hash: whether an anchor may be wanted */
};

struct file {
    const char *path, *bytes;
    size_t size;
    GString *squeezed;
    bool is_trusted;
};

static size_t sieve_place(int64_t anchor) { return (uint64_t)anchor * 0x9e3779b97f4a7c15U >> (64 - SIEVE_BITS); }

json_t *origin_in(const char *root, const char *path) {
    g_autofree char *prefix = g_build_filename(root, "/", NULL);
    bool is_under = g_str_has_prefix(path, prefix);
    json_t *origin = json_object();
    put_text(origin, "file", is_under ? path + strlen(prefix) : path);
    if (is_under) put_text(origin, "directory", root);
    return origin;
}

static size_t squeezed_size(const char *from, const char *to) {
    g_autoptr(GString) squeezed = squeeze(from, (size_t)(to - from));
    return squeezed->len;
}

static const GString *squeezed_source(struct matcher *matcher, const char *id, const char *text) {
    if (!g_hash_table_contains(matcher->texts, id))
        g_hash_table_insert(matcher->texts, (char *)id, squeeze(text, strlen(text)));
    return g_hash_table_lookup(matcher->texts, id);
}

static void cast_anchor(struct matcher *matcher, struct wanted *wanted) {
    memcpy(&wanted->anchor, wanted->text->str + wanted->anchor_at, ANCHOR_SIZE);
    matcher->sieve[sieve_place(wanted->anchor)] = true;
    GSList *others = g_hash_table_lookup(matcher->anchors, &wanted->anchor);
    g_hash_table_steal(matcher->anchors, &wanted->anchor);
    g_hash_table_insert(matcher->anchors, &wanted->anchor, g_slist_prepend(others, wanted));
}

void matcher_scout(struct matcher *matcher, const json_t *sources) {
    const char *id;
    const json_t *text;
    size_t total = 0;
    json_object_foreach ((json_t *)sources, id, text) total += json_string_length(text);
    matcher->is_hopeless = total <= MOST_SCOUTED;
    json_object_foreach ((json_t *)sources, id, text) {
        const GString *squeezed = squeezed_source(matcher, id, get_text(sources, id));
        for (size_t at = 0; matcher->is_hopeless && at + ANCHOR_SIZE <= squeezed->len; at += SCOUT_STRIDE) {
            struct wanted scout = {.text = squeezed, .anchor_at = at, .line_begin = at, .line_end = at};
            g_ptr_array_add(matcher->scouts, g_memdup2(&scout, sizeof scout));
            cast_anchor(matcher, matcher->scouts->pdata[matcher->scouts->len - 1]);
        }
    }
}

bool matcher_is_hopeless(const struct matcher *matcher) { return matcher->is_hopeless; }

void matcher_want(struct matcher *matcher, json_t *place, const json_t *sources) {
    const char *id = get_text(place, "source"), *text = get_text(sources, id);
    struct line line = source_line(text, (uint64_t)get_number(place, "line"));
    if (!line.at) return;
    const GString *squeezed = squeezed_source(matcher, id, text);
    const char *at = line.at, *end = line.at + line.size;
    for (int64_t skipped = place_character(place); skipped > 0 && at < end; skipped--) string_next(&at);
    size_t before = squeezed_size(line.at, at), after = squeezed_size(at, end);
    if (squeezed->len < ANCHOR_SIZE || !after) return;

    struct wanted *wanted = g_new0(struct wanted, 1);
    *wanted = (struct wanted){.place = place, .text = squeezed, .at = squeezed_size(text, at)};
    wanted->line_begin = wanted->at - MIN(before, LINE_REACH);
    wanted->line_end = wanted->at + MIN(after, LINE_REACH);
    wanted->anchor_at = MIN(wanted->at, MAX(wanted->line_end, ANCHOR_SIZE) - ANCHOR_SIZE);
    g_ptr_array_add(matcher->wanted, wanted);
    cast_anchor(matcher, wanted);
}

static json_t *origin_at(const struct matcher *matcher, const struct file *file, size_t index) {
    const char *at = squeeze_origin(file->bytes, file->size, index), *rest = file->bytes;
    int64_t number = 1;
    struct line line = source_next_line(&rest);
    for (; rest <= at && *rest; number++) line = source_next_line(&rest);
    json_t *origin = origin_in(matcher->root, file->path);
    put_number(origin, "line", number);
    put_number(origin, "column", at - line.at + 1);
    put_number(origin, "character", (int64_t)string_characters(line.at, (size_t)(at - line.at)));
    return origin;
}

/* How many bytes agree around the anchor, which is at `found` in the file; 0 if they are too few. The match is sure if
 * it is long, or runs on each side to an end of the text or of the file. */
static size_t agreement_at(const struct wanted *wanted, const GString *file, size_t found, bool *is_sure) {
    const char *ours = wanted->text->str + wanted->anchor_at, *theirs = file->str + found;
    size_t left = 0, right = 0, room = MIN(MIN(wanted->anchor_at, found), MOST_AGREEMENT);
    while (left < room && *(ours - left - 1) == *(theirs - left - 1)) left++;
    while (right < MOST_AGREEMENT && ours[right] && ours[right] == theirs[right]) right++;
    *is_sure = left + right >= SURE_AGREEMENT || (left == room && !(ours[right] && theirs[right]));
    bool holds_line = wanted->anchor_at - left <= wanted->line_begin && wanted->anchor_at + right >= wanted->line_end;
    return holds_line && left + right >= MIN(wanted->text->len, LEAST_AGREEMENT) ? left + right : 0;
}

/* Of two files that agree equally, the smaller wins: a kernel's own file over the header that was made from it. */
static void consider(struct matcher *matcher, struct wanted *wanted, const struct file *file, size_t found) {
    if (!wanted->place && !matcher->is_hopeless) return;
    bool is_sure = false;
    size_t agreement = agreement_at(wanted, file->squeezed, found, &is_sure), size = file->squeezed->len;
    if (agreement && (is_sure || file->is_trusted)) matcher->is_hopeless = false;
    if (!wanted->place || !agreement || agreement < wanted->agreement) return;
    if (agreement == wanted->agreement && size >= wanted->file_size) {
        wanted->is_ambiguous |= size == wanted->file_size;
        return;
    }
    wanted->agreement = agreement;
    wanted->file_size = size;
    wanted->is_ambiguous = false;
    wanted->is_sure = is_sure;
    wanted->is_trusted = file->is_trusted;
    json_decref(wanted->origin);
    wanted->origin = origin_at(matcher, file, found + (wanted->at - wanted->anchor_at));
}

size_t matcher_offer(struct matcher *matcher, const char *path, bool is_trusted) {
    char *real = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? realpath(path, NULL) : NULL;
    if (!real || !g_hash_table_add(matcher->offered, real)) return 0;
    size_t size = 0;
    g_autofree char *bytes = file_read(real, FILE_LIMIT, &size);
    if (!bytes || memchr(bytes, '\0', size)) return size;
    g_autoptr(GString) squeezed = squeeze(bytes, size);
    struct file file = {real, bytes, size, squeezed, is_trusted};
    for (size_t at = 0; at + ANCHOR_SIZE <= squeezed->len; at++) {
        int64_t anchor = 0;
        memcpy(&anchor, squeezed->str + at, ANCHOR_SIZE);
        if (!matcher->sieve[sieve_place(anchor)]) continue;
        for (GSList *each = g_hash_table_lookup(matcher->anchors, &anchor); each; each = each->next)
            consider(matcher, each->data, &file, at);
    }
    return size;
}

bool matcher_is_sure(const struct matcher *matcher) {
    for (size_t i = 0; i < matcher->wanted->len; i++)
        if (!((const struct wanted *)matcher->wanted->pdata[i])->is_sure) return false;
    return true;
}

static void free_text(void *text) { g_string_free(text, TRUE); }

struct matcher *matcher_new(const char *root) {
    struct matcher *matcher = g_new0(struct matcher, 1);
    matcher->root = root;
    matcher->texts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_text);
    matcher->anchors = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_slist_free);
    matcher->offered = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    matcher->wanted = g_ptr_array_new_with_free_func(g_free);
    matcher->scouts = g_ptr_array_new_with_free_func(g_free);
    return matcher;
}

struct unmatched matcher_end(struct matcher *matcher) {
    struct unmatched unmatched = {0};
    for (size_t i = 0; i < matcher->wanted->len; i++) {
        const struct wanted *wanted = matcher->wanted->pdata[i];
        bool is_found = wanted->is_sure || wanted->is_trusted;
        if (is_found && !wanted->is_ambiguous) json_object_set(wanted->place, "origin", wanted->origin);
        unmatched.ambiguous += is_found && wanted->is_ambiguous;
        unmatched.missing += !is_found;
        json_decref(wanted->origin);
    }
    g_hash_table_destroy(matcher->texts);
    g_hash_table_destroy(matcher->anchors);
    g_hash_table_destroy(matcher->offered);
    g_ptr_array_unref(matcher->wanted);
    g_ptr_array_unref(matcher->scouts);
    g_free(matcher);
    return unmatched;
}
