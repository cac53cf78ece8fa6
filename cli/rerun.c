/* `clsan rerun DIR [DEVICE]`: checks the program that runs saved launches, with the checks on that they were saved for.
 */
#include "cli/base/complain.h"
#include "cli/base/layout.h"
#include "cli/base/request.h"
#include "cli/commands.h"
#include "layer/replay/captured/captured.h"

#include <glib.h>

static int by_name(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

static bool holds_launch(const char *folder) {
    g_autofree char *manifest = g_build_filename(folder, CAPTURED_MANIFEST, NULL);
    return g_file_test(manifest, G_FILE_TEST_EXISTS);
}

/* The folder itself, or those in it. */
static GPtrArray *launches_in(const char *folder) {
    GPtrArray *launches = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing) give_up("cannot open %s: %s", folder, g_strerror(errno));
    if (holds_launch(folder)) g_ptr_array_add(launches, g_strdup(folder));
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (holds_launch(path)) g_ptr_array_add(launches, g_steal_pointer(&path));
    }
    if (!launches->len) give_up("%s holds no launch that --save-launch wrote", folder);
    g_ptr_array_sort(launches, by_name);
    return launches;
}

/* A manifest that cannot be read is left for the program to complain of. */
static void add_checks(GStrvBuilder *args, const char *folder) {
    g_autofree char *path = g_build_filename(folder, CAPTURED_MANIFEST, NULL), *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL)) return;
    json_auto_t *manifest = json_loads(text + strcspn(text, "{"), 0, NULL);
    const json_t *kinds = json_object_get(manifest, "kinds");
    for (size_t i = 0; i < json_array_size(kinds); i++) {
        enum kind kind = kind_named(item_text(kinds, i), strlen(item_text(kinds, i)));
        g_autofree char *replay = g_strconcat("--replay=", get_text(manifest, "replay_device"), NULL);
        if (kind != KIND_COUNT) g_strv_builder_add_many(args, "--check", kind_name(kind), NULL);
        if (kind == KIND_REPLAY_MISMATCH) g_strv_builder_add(args, replay);
    }
}

int command_rerun(char **args) {
    /* A request lives as long as the process, and command_run makes another. */
    __attribute__((used)) static struct request request;
    request = *request_parse(args, SCOPE_LIBRARY | SCOPE_RUN, false);
    GPtrArray *operands = request.operands;
    if (operands->len < 1 || operands->len > 2) give_up("write 'clsan rerun [FLAGS] DIR [DEVICE]'");
    g_autoptr(GPtrArray) launches = launches_in(operands->pdata[0]);
    g_autofree char *program = layout_helper("clsan-rerun");

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < launches->len; i++) add_checks(builder, launches->pdata[i]);
    for (char **arg = args; *arg && strcmp(*arg, "--") != 0; arg++)
        if (!g_ptr_array_find(operands, *arg, NULL)) g_strv_builder_add(builder, *arg);
    g_strv_builder_add_many(builder, "--", program, operands->len > 1 ? operands->pdata[1] : "", NULL);
    for (guint i = 0; i < launches->len; i++) g_strv_builder_add(builder, launches->pdata[i]);
    g_auto(GStrv) run = g_strv_builder_end(builder);
    return command_run(run);
}
