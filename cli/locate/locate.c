/* Decides which files to look in. With a root that is all that lies under it. With none it is the files that the
 * program names and the sources near them, as far as a small budget goes. */
#include "cli/locate/locate.h"

#include "cli/base/complain.h"
#include "cli/locate/match.h"
#include "common/paths.h"
#include "common/wire.h"
#include "report/story.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NEARBY_ENTRIES = 5000, NEARBY_BYTES = 16 << 20 };

struct search {
    const char *root;
    bool is_given; /* as --source-root */
    const json_t *sources;
    struct matcher *matcher;
};

static bool set_origin_by_name(const struct search *search, json_t *place, const char *directory) {
    if (!*get_text(place, "file")) return false;
    g_autofree char *path = g_canonicalize_filename(get_text(place, "file"), directory), *real = realpath(path, NULL);
    json_auto_t *origin = real ? origin_in(search->root, real) : NULL;
    if (!origin || (search->is_given && !has_field(origin, "directory"))) return false;
    json_object_set(origin, "line", json_object_get(place, "line"));
    json_object_set(origin, "column", json_object_get(place, "column"));
    return !json_object_set(place, "origin", origin);
}

/* An origin that a run found by itself, or under another root, gives way to one under this root. */
static bool is_settled(const struct search *search, const json_t *place) {
    const json_t *origin = json_object_get(place, "origin");
    if (!has_field(origin, "directory")) return origin && !g_path_is_absolute(get_text(origin, "file"));
    return text_is(origin, "directory", search->root);
}

static void want(json_t *place, void *data) {
    const struct search *search = data;
    json_t *host = json_object_get(place, "host");
    g_autofree char *here = g_get_current_dir();
    if (search->is_given && !(g_path_is_absolute(get_text(host, "directory")) &&
                              set_origin_by_name(search, host, get_text(host, "directory"))))
        set_origin_by_name(search, host, search->root);
    if (!is_settled(search, place) && !set_origin_by_name(search, place, search->root) &&
        !set_origin_by_name(search, place, here))
        matcher_want(search->matcher, place, search->sources);
}

static void want_if_lost(json_t *place, void *data) {
    const struct search *search = data;
    if (!has_field(place, "origin") && !has_field(place, "file")) matcher_want(search->matcher, place, search->sources);
}

/* Hidden files, links and build trees hold only copies, as do saved launches, and reports quote the kernels that they
 * are about. */
static bool is_passed_over(const char *path, const char *name, bool is_folder) {
    static const char *const reports[] = {".jsonl", ".sarif", ".html", ".xml", ".log", ".supp"};
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++)
        if (g_str_has_suffix(name, reports[i])) return true;
    if (*name == '.' || !is_folder) return *name == '.';
    g_autofree char *cache = g_build_filename(path, "CMakeCache.txt", NULL),
                    *saved = g_build_filename(path, "source-0.cl", NULL);
    return g_file_test(cache, G_FILE_TEST_EXISTS) || g_file_test(saved, G_FILE_TEST_EXISTS);
}

static bool is_source(const char *name) {
    static const char *const endings[] = {"cl", "clh", "clcpp", "ocl", "opencl", "h",  "hpp", "inc",
                                          "c",  "cc",  "cpp",   "cxx", "py",     "rs", NULL};
    g_autofree char *ending = strrchr(name, '.') ? g_ascii_strdown(strrchr(name, '.') + 1, -1) : NULL;
    return ending && g_strv_contains(endings, ending);
}

/* The nearest first. Takes over the queue's names. */
static void search_folders(const struct search *search, GQueue *folders) {
    size_t entries = 0, bytes = 0;
    while (!g_queue_is_empty(folders)) {
        g_autofree char *folder = g_queue_pop_head(folders);
        g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
        for (const char *entry; listing && (search->is_given || (entries++ < NEARBY_ENTRIES && bytes < NEARBY_BYTES)) &&
                                (entry = g_dir_read_name(listing));) {
            g_autofree char *path = g_build_filename(folder, entry, NULL);
            struct stat status;
            if (lstat(path, &status) || S_ISLNK(status.st_mode)) continue;
            bool is_folder = S_ISDIR(status.st_mode);
            if (!(is_folder || search->is_given || is_source(entry)) || is_passed_over(path, entry, is_folder))
                continue;
            if (is_folder) g_queue_push_tail(folders, g_steal_pointer(&path));
            else bytes += matcher_offer(search->matcher, path, search->is_given);
        }
    }
}

static void add_folder(GQueue *folders, char *folder) {
    if (g_queue_find_custom(folders, folder, (GCompareFunc)strcmp)) g_free(folder);
    else g_queue_push_tail(folders, folder);
}

/* If `folders` is not NULL, it gets theirs. */
static void offer_files(const struct search *search, const json_t *paths, GQueue *folders) {
    for (size_t i = 0; i < json_array_size(paths); i++) {
        g_autofree char *path = wire_to_text(json_array_get(paths, i));
        if (!path) continue;
        matcher_offer(search->matcher, path, true);
        if (folders) add_folder(folders, g_path_get_dirname(path));
    }
}

bool locate_live(const json_t *finding, const json_t *sources, const json_t *given) {
    g_autofree char *root = wire_to_text(json_object_get(given, "root")),
                    *here = wire_to_text(json_object_get(given, "directory"));
    g_autofree char *real = realpath(root ? root : ".", NULL);
    if (!real) return false;
    struct search search = {real, root != NULL, sources, matcher_new(real)};
    GQueue folders = G_QUEUE_INIT;
    story_each_place(finding, want, &search);
    if (get_flag(given, "scouts") && !matcher_is_sure(search.matcher)) matcher_scout(search.matcher, sources);
    offer_files(&search, json_object_get(given, "known"), NULL);
    if (!root && !matcher_is_sure(search.matcher)) offer_files(&search, json_object_get(given, "files"), &folders);
    if (root || here) add_folder(&folders, g_strdup(root ? root : here));
    if (!matcher_is_sure(search.matcher)) search_folders(&search, &folders);
    g_queue_clear_full(&folders, g_free);
    bool is_hopeless = matcher_is_hopeless(search.matcher);
    matcher_end(search.matcher);
    if (!has_field(given, "copies")) return is_hopeless;
    search.matcher = matcher_new(real);
    story_each_place(finding, want_if_lost, &search);
    offer_files(&search, json_object_get(given, "copies"), NULL);
    matcher_end(search.matcher);
    return false;
}

void locate_merged(struct merged *merged, const char *root_pattern) {
    if (!root_pattern) return;
    g_autofree char *given = path_expand(root_pattern, getpid()), *root = realpath(given, NULL);
    struct search search = {root ? root : given, true, merged->sources, matcher_new(root ? root : given)};
    json_auto_t *all = json_copy(merged->findings);
    json_array_extend(all, merged->accepted);
    for (size_t i = 0; i < json_array_size(all); i++) story_each_place(json_array_get(all, i), want, &search);
    GQueue folders = G_QUEUE_INIT;
    if (!matcher_is_sure(search.matcher)) add_folder(&folders, g_strdup(search.root));
    search_folders(&search, &folders);
    struct unmatched unmatched = matcher_end(search.matcher);
    if (unmatched.missing) complain("--source-root: some kernel text is in no file under %s", search.root);
    if (unmatched.ambiguous)
        complain("--source-root: some kernel text is in several files under %s, so none is named", search.root);
}
