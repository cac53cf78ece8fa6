/* Matches kernel text to files. A kernel reaches the driver as a string, perhaps behind a prelude or joined with
 * others, and its file may be a host program's. So each place is matched by itself: a few squeezed bytes at the place
 * are the anchor, and of all the files that hold the anchor, the one that agrees furthest around it wins. */
#include "cli/locate.h"

#include "cli/base/complain.h"
#include "cli/base/squeeze.h"
#include "common/files.h"
#include "common/paths.h"
#include "report/source.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    ANCHOR_SIZE = sizeof(int64_t),
    LEAST_AGREEMENT = 40, /* squeezed bytes, so that a common line alone is no match */
    MOST_AGREEMENT = 4096,
    LINE_REACH = 40, /* how much of a long line must agree, on each side of the place */
    FILE_LIMIT = 8 << 20
};

/* A place that is being looked for. Its positions are in the squeezed text. */
struct wanted {
    json_t *place;
    const GString *text;
    size_t at, anchor_at, line_begin, line_end;
    int64_t anchor;
    size_t agreement, file_size; /* of the best match so far */
    bool is_ambiguous;
};

struct search {
    char *root;
    GHashTable *texts;   /* from a source's id to its squeezed text */
    GHashTable *anchors; /* from an anchor to a GSList of those who want it */
    GPtrArray *wanted;
};

struct file {
    const char *name, *bytes;
    size_t size;
    GString *squeezed;
};

static bool set_origin_by_name(const struct search *search, json_t *place) {
    if (!*get_text(place, "file")) return false;
    g_autofree char *path = g_canonicalize_filename(get_text(place, "file"), search->root);
    g_autofree char *real = realpath(path, NULL), *prefix = g_build_filename(search->root, "/", NULL);
    if (!real || !g_str_has_prefix(real, prefix)) return false;
    json_t *origin =
        json_pack("{sO* sO*}", "line", json_object_get(place, "line"), "column", json_object_get(place, "column"));
    put_text(origin, "file", real + strlen(prefix));
    json_object_set_new(place, "origin", origin);
    return true;
}

static size_t squeezed_size(const char *from, const char *to) {
    g_autoptr(GString) squeezed = squeeze(from, (size_t)(to - from));
    return squeezed->len;
}

static void want_by_text(struct search *search, json_t *place, const json_t *sources) {
    const char *id = get_text(place, "source"), *text = get_text(sources, id);
    struct line line = source_line(text, (uint64_t)get_number(place, "line"));
    if (!line.at) return;
    if (!g_hash_table_contains(search->texts, id))
        g_hash_table_insert(search->texts, (char *)id, squeeze(text, strlen(text)));
    const GString *squeezed = g_hash_table_lookup(search->texts, id);
    const char *at = line.at, *end = line.at + line.size;
    for (int64_t skipped = place_character(place); skipped > 0 && at < end; skipped--) string_next(&at);
    size_t before = squeezed_size(line.at, at), after = squeezed_size(at, end);
    if (squeezed->len < ANCHOR_SIZE || !after) return;

    struct wanted *wanted = g_new0(struct wanted, 1);
    *wanted = (struct wanted){.place = place, .text = squeezed, .at = squeezed_size(text, at)};
    wanted->line_begin = wanted->at - MIN(before, LINE_REACH);
    wanted->line_end = wanted->at + MIN(after, LINE_REACH);
    wanted->anchor_at = MIN(wanted->at, MAX(wanted->line_end, ANCHOR_SIZE) - ANCHOR_SIZE);
    memcpy(&wanted->anchor, squeezed->str + wanted->anchor_at, ANCHOR_SIZE);
    g_ptr_array_add(search->wanted, wanted);
    GSList *others = g_hash_table_lookup(search->anchors, &wanted->anchor);
    g_hash_table_steal(search->anchors, &wanted->anchor);
    g_hash_table_insert(search->anchors, &wanted->anchor, g_slist_prepend(others, wanted));
}

static void want(struct search *search, json_t *place, const json_t *sources) {
    if (!has_field(place, "origin") && !set_origin_by_name(search, place)) want_by_text(search, place, sources);
    set_origin_by_name(search, json_object_get(place, "host"));
}

static void set_origin_at(json_t *place, const struct file *file, size_t index) {
    const char *at = squeeze_origin(file->bytes, file->size, index), *rest = file->bytes;
    int64_t number = 1;
    struct line line = source_next_line(&rest);
    for (; rest <= at && *rest; number++) line = source_next_line(&rest);
    json_t *origin = json_object();
    put_text(origin, "file", file->name);
    put_number(origin, "line", number);
    put_number(origin, "column", at - line.at + 1);
    put_number(origin, "character", (int64_t)string_characters(line.at, (size_t)(at - line.at)));
    json_object_set_new(place, "origin", origin);
}

/* How many bytes agree around the anchor, which is at `found` in the file; 0 if they are too few. */
static size_t agreement_at(const struct wanted *wanted, const GString *file, size_t found) {
    const char *ours = wanted->text->str + wanted->anchor_at, *theirs = file->str + found;
    size_t left = 0, right = 0, room = MIN(MIN(wanted->anchor_at, found), MOST_AGREEMENT);
    while (left < room && *(ours - left - 1) == *(theirs - left - 1)) left++;
    while (right < MOST_AGREEMENT && ours[right] && ours[right] == theirs[right]) right++;
    bool holds_line = wanted->anchor_at - left <= wanted->line_begin && wanted->anchor_at + right >= wanted->line_end;
    return holds_line && left + right >= MIN(wanted->text->len, LEAST_AGREEMENT) ? left + right : 0;
}

/* Of two files that agree equally, the smaller wins: a kernel's own file over the header that was made from it. */
static void consider(struct wanted *wanted, const struct file *file, size_t found) {
    size_t agreement = agreement_at(wanted, file->squeezed, found), size = file->squeezed->len;
    if (!agreement || agreement < wanted->agreement) return;
    if (agreement == wanted->agreement && size >= wanted->file_size) {
        wanted->is_ambiguous |= size == wanted->file_size;
        return;
    }
    wanted->agreement = agreement;
    wanted->file_size = size;
    wanted->is_ambiguous = false;
    set_origin_at(wanted->place, file, found + (wanted->at - wanted->anchor_at));
}

static void search_file(const struct search *search, const char *path, const char *name) {
    size_t size = 0;
    g_autofree char *bytes = file_read(path, FILE_LIMIT, &size);
    if (!bytes || memchr(bytes, '\0', size)) return;
    g_autoptr(GString) squeezed = squeeze(bytes, size);
    struct file file = {name, bytes, size, squeezed};
    for (size_t at = 0; at + ANCHOR_SIZE <= squeezed->len; at++) {
        int64_t anchor = 0;
        memcpy(&anchor, squeezed->str + at, ANCHOR_SIZE);
        for (GSList *each = g_hash_table_lookup(search->anchors, &anchor); each; each = each->next)
            consider(each->data, &file, at);
    }
}

/* Hidden files, links and build trees hold only copies, and reports quote the kernels that they are about. */
static bool is_passed_over(const char *path, const char *name) {
    static const char *const reports[] = {".jsonl", ".sarif", ".html", ".xml", ".log", ".supp"};
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++)
        if (g_str_has_suffix(name, reports[i])) return true;
    g_autofree char *cache = g_build_filename(path, "CMakeCache.txt", NULL);
    return *name == '.' || g_file_test(path, G_FILE_TEST_IS_SYMLINK) || g_file_test(cache, G_FILE_TEST_EXISTS);
}

static void search_directory(const struct search *search, const char *relative) {
    g_autofree char *directory = g_build_filename(search->root, relative, NULL);
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    for (const char *entry; listing && (entry = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(directory, entry, NULL);
        g_autofree char *name = g_build_filename(relative, entry, NULL);
        if (is_passed_over(path, entry)) continue;
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) search_directory(search, name);
        else if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) search_file(search, path, name);
    }
}

static void settle(const struct search *search) {
    size_t missing = 0, ambiguous = 0;
    for (size_t i = 0; i < search->wanted->len; i++) {
        const struct wanted *wanted = search->wanted->pdata[i];
        if (wanted->is_ambiguous) json_object_del(wanted->place, "origin");
        ambiguous += wanted->is_ambiguous;
        missing += !wanted->agreement;
    }
    if (missing) complain("--source-root: some kernel text is in no file under %s", search->root);
    if (ambiguous)
        complain("--source-root: some kernel text is in several files under %s, so none is named", search->root);
}

static void free_text(void *text) { g_string_free(text, TRUE); }

void locate_sources(struct merged *merged, const char *root_pattern) {
    if (!root_pattern) return;
    g_autofree char *given = path_expand(root_pattern, getpid()), *root = realpath(given, NULL);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_text);
    g_autoptr(GHashTable) anchors =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_slist_free);
    struct search search = {root ? root : given, texts, anchors, wanted};
    json_auto_t *all = json_copy(merged->findings);
    json_array_extend(all, merged->accepted);
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *finding = json_array_get(all, i), *notes = json_object_get(finding, "notes");
        for (size_t side = 0; side < 2; side++)
            want(&search, json_object_get(finding, record_sides[side]), merged->sources);
        for (size_t note = 0; note < json_array_size(notes); note++)
            want(&search, json_array_get(notes, note), merged->sources);
    }
    if (wanted->len) search_directory(&search, "");
    settle(&search);
}
