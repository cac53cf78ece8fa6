/* `clsan register` and `clsan unregister`. The layer registry is a directory of .lay files, each naming a library. */
#include "cli/base/complain.h"
#include "cli/base/layout.h"
#include "cli/base/request.h"
#include "cli/commands.h"
#include "cli/doctor/trial.h"
#include "common/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char SYSTEM_REGISTRY[] = "/etc/OpenCL/layers";

static char *entry_path(char **args) {
    const GPtrArray *operands = request_parse(args, 0, false)->operands;
    if (operands->len > 1) give_up("name one directory at most");
    const char *directory = operands->len ? operands->pdata[0] : getenv("OPENCL_LAYER_PATH");
    return g_build_filename(directory && *directory ? directory : SYSTEM_REGISTRY, "clsan.lay", NULL);
}

static bool loader_finds(enum way way) {
    struct trial trial = trial_run(way, NO_DEVICE);
    bool seen = trial_was_seen(&trial);
    trial_clear(&trial);
    return seen;
}

int command_register(char **args) {
    g_autofree char *entry = entry_path(args), *library = layout_library();
    g_autofree char *line = g_strconcat(library, "\n", NULL), *directory = g_path_get_dirname(entry);
    g_autoptr(GError) error = NULL;
    if (!file_make_parents(entry, 0755) || !g_file_set_contents(entry, line, -1, &error))
        give_up("cannot write %s: %s; use sudo, or name a directory of your own in OPENCL_LAYER_PATH", entry,
                error ? error->message : strerror(errno));
    printf("Wrote %s.\n", entry);
    if (loader_finds(WAY_NONE)) puts("Every OpenCL program is now checked, until 'clsan unregister'.");
    else if (loader_finds(WAY_REGISTRY)) printf("The loader looks elsewhere: set OPENCL_LAYER_PATH=%s\n", directory);
    else
        complain("the loader here has no layer registry (ocl-icd has one from 2.3.2), or finds no driver, so the entry "
                 "has no effect; use 'clsan -- PROGRAM', or see 'clsan doctor'");
    return EXIT_SUCCESS;
}

int command_unregister(char **args) {
    g_autofree char *entry = entry_path(args);
    if (!unlink(entry)) printf("Removed %s.\n", entry);
    else if (errno == ENOENT) printf("There is no %s, so nothing was removed.\n", entry);
    else give_up("cannot remove %s: %s", entry, strerror(errno));
    return EXIT_SUCCESS;
}
