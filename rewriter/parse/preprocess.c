#include "rewriter/parse/preprocess.h"

#include "common/wire.h"
#include "rewriter/parse/questions.h"
#include "rewriter/parse/refuse.h"
#include "rewriter/parse/tokens.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_EXPANDED_BYTES = 32 << 20 };

static char *scratch;

const char *llvm_directory(void) {
    const char *chosen = getenv("CLSAN_LLVM_DIR");
    return chosen ? chosen : CLSAN_LLVM_DIR;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch(void) { nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

static char *write_scratch(const char *name, const char *text) {
    char *path = g_canonicalize_filename(name, scratch);
    if (!g_str_has_prefix(path, scratch)) refuse("the header name '%s' leads out of its folder", name);
    g_mkdir_with_parents(g_path_get_dirname(path), 0700);
    GError *error = NULL;
    if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, &error))
        refuse("cannot write a temporary file: %s", g_strerror(errno));
    return path;
}

static char **command_for(const json_t *request, const char *dependencies) {
    json_t *macros = json_object_get(request, "macros"), *value;
    GStrvBuilder *command = g_strv_builder_new();
    g_strv_builder_add_many(command, g_build_filename(llvm_directory(), "bin", "clang", NULL), "-cc1", "-E", "-x",
                            json_is_string(json_object_get(macros, "__cplusplus")) ? "clcpp" : "cl", "-triple",
                            "spir64", "-undef", "-Wno-everything", "-Wundef", "-Wsystem-headers",
                            "-fno-caret-diagnostics", "-dependency-file", dependencies, "-MT", "unit",
                            "-sys-header-deps", NULL);
    answers_as_options(command, macros);
    const char *name;
    json_object_foreach (json_object_get(request, "headers"), name, value)
        write_scratch(g_build_filename("headers", name, NULL), wire_to_text(value));
    g_strv_builder_add_many(command, "-I", g_build_filename(scratch, "headers", NULL), "-I", ".", NULL);
    size_t i;
    json_array_foreach (json_object_get(request, "defines"), i, value) g_strv_builder_add(command, wire_to_text(value));
    g_strv_builder_add(command, "-");
    return g_strv_builder_end(command);
}

/* Returns the output, or NULL if clang failed. */
static char *run(char **command, const char *input, char **log) {
    char *errors = write_scratch("errors", "");
    GPid child;
    int output;
    if (!g_spawn_async_with_pipes_and_fds(NULL, (const char *const *)command, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                                          NULL, open(input, O_RDONLY), -1, open(errors, O_WRONLY), NULL, NULL, 0,
                                          &child, NULL, &output, NULL, NULL))
        refuse("cannot run %s; install clang-19, or set CLSAN_LLVM_DIR", command[0]);
    GString *text = g_string_new("");
    char block[1 << 16];
    for (ssize_t size; (size = read(output, block, sizeof block)) > 0;) {
        g_string_append_len(text, block, size);
        if (text->len <= MOST_EXPANDED_BYTES) continue;
        kill(child, SIGKILL);
        refuse("the source expands to more than the limit of %d MiB", MOST_EXPANDED_BYTES >> 20);
    }
    int status = 0;
    waitpid(child, &status, 0);
    if (!g_file_get_contents(errors, log, NULL, NULL)) refuse("cannot read a temporary file: %s", g_strerror(errno));
    return status == 0 ? text->str : NULL;
}

static char *first_complaint(const char *log) {
    const char *error = strstr(log, "error: ");
    return g_strconcat("clang cannot preprocess the source: ",
                       error ? g_strndup(error + 7, strcspn(error + 7, "\n")) : "clang ended abnormally", NULL);
}

/* Drivers differ in whether the working directory comes before the folders of -I. Here it does. */
static bool has_rival(const char *path, const char *content, const json_t *defines) {
    size_t i;
    const json_t *word;
    json_array_foreach (defines, i, word) {
        char *option = wire_to_text(word), *other;
        if (!g_path_is_absolute(path) && g_str_has_prefix(option, "-I") &&
            g_file_get_contents(g_build_filename(option + 2, path, NULL), &other, NULL, NULL) &&
            strcmp(other, content) != 0)
            return true;
    }
    return false;
}

/* The dependency file is a rule for make, and is written even when the source has errors. */
static char **included_files(const char *dependencies) {
    char *rule = NULL, **words = NULL;
    if (!g_file_get_contents(dependencies, &rule, NULL, NULL)) return NULL;
    GString *quoted = g_string_new(rule);
    g_string_replace(quoted, "'", "\\'", 0);
    g_string_replace(quoted, "\"", "\\\"", 0);
    g_string_replace(quoted, "$$", "$", 0);
    return g_shell_parse_argv(quoted->str, NULL, &words, NULL) ? words + 1 : NULL;
}

/* The scratch folder's name differs from run to run, and must not reach cache keys or reports. */
static char *without_scratch(const char *text) {
    GString *copy = g_string_new(text);
    g_string_replace(copy, g_strconcat(scratch, "/headers/", NULL), "", 0);
    return copy->str;
}

/* Extensions and features are meant to be tested that way, and clsan's own names are no concern of the user's. */
static json_t *undefined_names(const char *log) {
    enum { MOST_NAMES = 256 };
    GRegex *warning = g_regex_new("^(.+):(\\d+):(\\d+): warning: '(?!cl_|__opencl_c_|__clsan)([\\w$]+)' is not defined",
                                  G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    json_t *names = json_array();
    GHashTable *seen = g_hash_table_new(g_str_hash, g_str_equal);
    GMatchInfo *match;
    for (g_regex_match(warning, log, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        char **parts = g_match_info_fetch_all(match);
        if (json_array_size(names) < MOST_NAMES && g_hash_table_add(seen, parts[0]))
            json_array_append_new(
                names, json_pack("[oIIo]", wire_from_text(parts[1]), (json_int_t)g_ascii_strtoll(parts[2], NULL, 10),
                                 (json_int_t)g_ascii_strtoll(parts[3], NULL, 10), wire_from_text(parts[4])));
    }
    return names;
}

json_t *preprocess(const json_t *request) {
    GError *error = NULL;
    scratch = g_dir_make_tmp("clsan-XXXXXX", &error);
    if (!scratch) refuse("cannot make a temporary folder: %s", g_strerror(errno));
    atexit(remove_scratch);

    const json_t *defines = json_object_get(request, "defines");
    char *source = wire_to_text(json_object_get(request, "text")), *log = NULL;
    char *dependencies = g_build_filename(scratch, "dependencies", NULL);
    struct questions *questions = questions_new(request);
    char *input = write_scratch("unit.cl", g_strconcat(source, questions_to_compare(questions), NULL));
    char *text = run(command_for(request, dependencies), input, &log);

    const char *reason = text ? NULL : first_complaint(log);
    json_t *files = json_array();
    questions_read(questions, source);
    char **included = included_files(dependencies);
    bool lacks_file = !included;
    for (char **path = included; path && *path; path++) {
        char *content;
        if (!g_file_get_contents(*path, &content, NULL, NULL)) {
            lacks_file = true; /* the rule cannot spell every name, such as one with a backslash */
            continue;
        }
        questions_read(questions, content);
        if (has_rival(*path, content, defines))
            reason = g_strdup_printf("the working directory and a folder of -I have different files '%s'", *path);
        json_array_append_new(files,
                              json_pack("[oo]", wire_from_text(without_scratch(*path)), wire_from_text(content)));
    }
    json_t *wanted = questions_close(questions, log, text, &reason);
    if (reason)
        return json_pack("{s:o,s:s}", "wanted", wanted, "refused", g_utf8_make_valid(without_scratch(reason), -1));
    return json_pack("{s:o,s:o,s:O,s:o,s:b,s:o}", "wanted", wanted, "text",
                     wire_from_text(without_digraphs(without_scratch(text))), "main", json_object_get(request, "text"),
                     "files", files, "lacks_file", lacks_file, "undefined", undefined_names(without_scratch(log)));
}
