/* Starts the probe with none of the user's options, and reads what the library made of it. */
#include "cli/doctor/trial.h"

#include "cli/base/layout.h"
#include "cli/base/program.h"
#include "cli/base/scratch.h"
#include "report/delivery.h"

#include <glib.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 120 };

static char **let_in(char **environment, enum way way) {
    g_autofree char *library = layout_library();
    if (way == WAY_PRELOAD) return program_preload(environment);
    if (way == WAY_LAYER) return g_environ_setenv(environment, "OPENCL_LAYERS", library, TRUE);
    if (way == WAY_NONE) return environment;
    g_autofree char *entry = scratch_path("clsan.lay"), *registry = g_path_get_dirname(entry);
    g_file_set_contents(entry, library, -1, NULL);
    return g_environ_setenv(environment, "OPENCL_LAYER_PATH", registry, TRUE);
}

/* The alarm outlives exec, and ends a probe that hangs in its driver. */
static void set_deadline(void *unused) {
    (void)unused;
    alarm(PATIENCE_SECONDS);
}

static char *last_line(char *text) {
    const char *newline = strrchr(g_strchomp(text), '\n');
    return g_strdup(newline ? newline + 1 : text);
}

struct trial trial_run(enum way way, int device) {
    g_autofree char *probe = layout_helper("clsan-probe"), *number = g_strdup_printf("%d", device);
    g_autofree char *collector = scratch_file("trial.jsonl"), *errors = NULL;
    g_auto(GStrv) environment = let_in(g_environ_unsetenv(g_get_environ(), "OPENCL_LAYERS"), way);
    environment = g_environ_setenv(environment, "CLSAN_OPTIONS", "check=all log=/dev/null", TRUE);
    environment = g_environ_setenv(environment, COLLECTOR_VARIABLE, collector, TRUE);
    environment = g_environ_unsetenv(environment, MAILBOX_VARIABLE);
    char *args[] = {probe, device == NO_DEVICE ? NULL : number, NULL};

    struct trial trial = {.merged = merge_start(&option_defaults)};
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, args, environment, 0, set_deadline, NULL, &trial.out, &errors, &status, &error) ||
        !g_spawn_check_wait_status(status, &error))
        trial.failure = errors && *errors ? last_line(errors) : g_strdup(error->message);
    merge_file(&trial.merged, collector);
    merge_finish(&trial.merged);
    return trial;
}

bool trial_was_seen(const struct trial *trial) { return get_number(trial->merged.summary, "processes") > 0; }

void trial_clear(struct trial *trial) {
    g_free(trial->out);
    g_free(trial->failure);
    merge_clear(&trial->merged);
}
