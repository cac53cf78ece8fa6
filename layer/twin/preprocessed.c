/* The answer has the text of each included file, but not the name by which it was sought. That is some tail of its
 * path, and it was sought under the working directory, a folder of -I or that of another included file. So the answer
 * stands while the files have those texts, and no file of any such name has come, gone or changed. */
#include "layer/twin/preprocessed.h"

#include "common/files.h"
#include "common/packed.h"
#include "common/wire.h"
#include "layer/twin/rewriter.h"
#include "report/record.h"

#include <string.h>
#include <sys/stat.h>

enum { MOST_PAIRS = 4000 /* of a file and a folder */ };

static const char shelf[] = "preprocessed";

static bool tells_time(const char *text) { return strstr(text, "__DATE__") || strstr(text, "__TIME"); }

static bool add_folder(json_t *folders, const char *path, size_t length) {
    return !json_object_setn_new_nocheck(folders, path, length, json_null());
}

static bool add_search_path(json_t *folders, const json_t *defines) {
    bool is_whole = add_folder(folders, ".", 1);
    for (size_t i = 0; is_whole && i < json_array_size(defines); i++) {
        char *option = wire_to_text(json_array_get(defines, i));
        is_whole = option && !tells_time(option) && strcmp(option, "-I") != 0;
        if (is_whole && !strncmp(option, "-I", 2)) is_whole = add_folder(folders, option + 2, strlen(option + 2));
        free(option);
    }
    return is_whole;
}

/* A header that was given as a program is part of the request. Adds the file's folder. */
static bool is_unchanged(const json_t *file, const json_t *headers, json_t *folders) {
    char *path = wire_to_text(json_array_get(file, 0)), *text = wire_to_text(json_array_get(file, 1));
    bool is_given = path && json_equal(json_object_get(headers, path), json_array_get(file, 1));
    char *now = path && !is_given ? file_read(path, SSIZE_MAX, &(size_t){0}) : NULL,
         *slash = path ? strrchr(path, '/') : NULL;
    bool is_same = text && !tells_time(text) && (is_given || (now && !strcmp(now, text))) &&
                   (!slash || add_folder(folders, path, (size_t)(slash - path)));
    free(now), free(text), free(path);
    return is_same;
}

static void add_namesakes(struct digest *digest, const char *path, json_t *folders) {
    for (void *at = json_object_iter(folders); at; at = json_object_iter_next(folders, at)) {
        for (const char *tail = path; tail; tail = strchr(tail + 1, '/')) {
            char name[PATH_MAX];
            struct stat file;
            if (snprintf(name, sizeof name, "%s/%s", json_object_iter_key(at), tail) >= PATH_MAX || stat(name, &file))
                continue;
            digest_add_text(digest, name);
            digest_add(digest, (int64_t[]){file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec},
                       3 * sizeof(int64_t));
        }
    }
}

/* NULL if the answer is not to be kept, or is out of date. */
static json_t *surroundings_of(const json_t *request, const json_t *answer) {
    const json_t *files = json_object_get(answer, "files");
    json_auto_t *folders = json_object();
    bool stands = json_is_false(json_object_get(answer, "lacks_file")) && !tells_time(get_text(request, "text")) &&
                  add_search_path(folders, json_object_get(request, "defines"));
    for (size_t i = 0; stands && i < json_array_size(files); i++)
        stands = is_unchanged(json_array_get(files, i), json_object_get(request, "headers"), folders);
    stands &= json_array_size(files) * json_object_size(folders) <= MOST_PAIRS;
    struct digest digest = {0};
    for (size_t i = 0; stands && i < json_array_size(files); i++) {
        char *path = wire_to_text(json_array_get(json_array_get(files, i), 0));
        if (path) add_namesakes(&digest, path, folders);
        stands = path != NULL;
        free(path);
    }
    return stands ? json_pack("[II]", (json_int_t)digest.low, (json_int_t)digest.high) : NULL;
}

static json_t *recall_or_ask(json_t *request, const char **why) {
    struct digest key = {0};
    if (!packed_digest(&key, request)) return rewriter_ask(json_incref(request), why);
    rewriter_identify(&key);
    json_auto_t *kept = packed_load(shelf, key);
    json_t *answer = json_object_get(kept, "answer");
    json_auto_t *now = answer ? surroundings_of(request, answer) : NULL;
    if (json_equal(now, json_object_get(kept, "surroundings"))) return json_incref(answer);
    answer = rewriter_ask(json_incref(request), why);
    json_auto_t *entry = json_pack("{sO so}", "answer", answer, "surroundings", surroundings_of(request, answer));
    packed_store(shelf, key, entry);
    return answer;
}

json_t *preprocessed_ask(json_t *request, const char **why) {
    json_t *answer = recall_or_ask(request, why);
    json_decref(request);
    return answer;
}
