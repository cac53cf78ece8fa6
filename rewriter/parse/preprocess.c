#include "rewriter/parse/preprocess.h"

#include "common/wire.h"
#include "rewriter/parse/tokens.h"
#include "rewriter/refuse.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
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

/* A value that names something of the vendor's means nothing to clang, so such a macro is left for the driver. */
static bool is_plain_value(const char *name, const char *value) {
    GArray *tokens = tokens_of(value);
    for (unsigned i = 0; i < tokens->len; i++)
        if (TOKEN(tokens, i)->kind == TOKEN_WORD) return false;
    return !g_str_has_prefix(name, "CLK_");
}

static void add_driver_macros(GStrvBuilder *command, json_t *macros) {
    const char *name;
    json_t *value;
    json_object_foreach (macros, name, value) {
        g_strv_builder_add_many(command, "-U", name, NULL);
        char *text = wire_to_text(value);
        if (text)
            g_strv_builder_add(command, g_strdup_printf("-D%s=%s", name, is_plain_value(name, text) ? text : name));
    }
}

static char **command_for(const json_t *request, const char *dependencies) {
    GStrvBuilder *command = g_strv_builder_new();
    g_strv_builder_add_many(command, g_build_filename(llvm_directory(), "bin", "clang", NULL), "-cc1", "-E", "-x", "cl",
                            "-triple", "spir64", "-undef", "-w", "-fno-caret-diagnostics", "-dependency-file",
                            dependencies, "-MT", "unit", "-sys-header-deps", NULL);
    add_driver_macros(command, json_object_get(request, "macros"));
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(request, "headers"), name, value)
        write_scratch(g_build_filename("headers", name, NULL), wire_to_text(value));
    g_strv_builder_add_many(command, "-I", g_build_filename(scratch, "headers", NULL), NULL);
    size_t i;
    json_array_foreach (json_object_get(request, "defines"), i, value) g_strv_builder_add(command, wire_to_text(value));
    g_strv_builder_add_many(command, "-I", ".", "-", NULL);
    return g_strv_builder_end(command);
}

/* Returns the output, or NULL with clang's first complaint. */
static char *run(char **command, const char *input, char **complaint) {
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
    if (status == 0) return text->str;
    char *log = NULL;
    g_file_get_contents(errors, &log, NULL, NULL);
    char *error = log ? strstr(log, "error: ") : NULL;
    *complaint = error ? g_strndup(error + 7, strcspn(error + 7, "\n")) : "clang ended abnormally";
    return NULL;
}

static bool is_probeable(const char *name) {
    static const char *const builtin[] = {"defined",
                                          "__FILE__",
                                          "__LINE__",
                                          "__DATE__",
                                          "__TIME__",
                                          "_Pragma",
                                          "__COUNTER__",
                                          "__VA_ARGS__",
                                          "__VA_OPT__",
                                          "__FUNCTION__",
                                          "true",
                                          "false",
                                          "__TIMESTAMP__",
                                          "__FILE_NAME__",
                                          "__BASE_FILE__",
                                          "__PRETTY_FUNCTION__",
                                          NULL};
    return g_str_is_ascii(name) && !g_strv_contains(builtin, name) && !g_str_has_prefix(name, "__has_") &&
           !g_str_has_prefix(name, "__is_");
}

/* Notes the names that conditionals test, and those that only a driver would define. */
static void note_wanted(const char *text, const json_t *macros, json_t *wanted) {
    GArray *tokens = tokens_of(text);
    bool in_condition = false;
    for (unsigned i = 0; i < tokens->len; i++) {
        const struct token *token = TOKEN(tokens, i);
        if (token->starts_line) in_condition = false;
        if (token->kind != TOKEN_WORD) continue;
        bool reserved = token->length > 2 && g_str_has_prefix(token->text, "__") && g_ascii_isupper(token->text[2]);
        bool is_extension =
            token->in_directive && (!strncmp(token->text, "cl_", 3) || !strncmp(token->text, "__opencl_c_", 11));
        if (in_condition || reserved || is_extension) {
            char *name = token_text(token);
            if (is_probeable(name) && !json_object_get(macros, name)) json_object_set_new(wanted, name, json_true());
        } else if (token->in_directive && token[-1].starts_line) {
            in_condition = !strncmp(token->text, "if", 2) || !strncmp(token->text, "elif", 4);
        }
    }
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

json_t *preprocess(const json_t *request) {
    GError *error = NULL;
    scratch = g_dir_make_tmp("clsan-XXXXXX", &error);
    if (!scratch) refuse("cannot make a temporary folder: %s", g_strerror(errno));
    atexit(remove_scratch);

    const json_t *macros = json_object_get(request, "macros");
    char *source = wire_to_text(json_object_get(request, "text")), *complaint = NULL;
    char *dependencies = g_build_filename(scratch, "dependencies", NULL);
    char *text = run(command_for(request, dependencies), write_scratch("unit.cl", source), &complaint);

    json_t *wanted = json_object(), *files = json_array();
    note_wanted(source, macros, wanted);
    for (char **path = included_files(dependencies); path && *path; path++) {
        char *content;
        if (!g_file_get_contents(*path, &content, NULL, NULL)) continue;
        note_wanted(content, macros, wanted);
        json_array_append_new(files,
                              json_pack("[oo]", wire_from_text(without_scratch(*path)), wire_from_text(content)));
    }
    if (!text) {
        char *reason = g_strconcat("clang cannot preprocess the source: ", without_scratch(complaint), NULL);
        return json_pack("{s:o,s:s}", "wanted", wanted, "refused", g_utf8_make_valid(reason, -1));
    }
    return json_pack("{s:o,s:o,s:O,s:o}", "wanted", wanted, "text", wire_from_text(without_scratch(text)), "main",
                     json_object_get(request, "text"), "files", files);
}
