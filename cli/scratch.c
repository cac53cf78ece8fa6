/* Makes and removes the private directory. It holds plain files and links only. */
#include "cli/scratch.h"

#include "cli/complain.h"

#include <errno.h>
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *directory;

static void remove_directory(void) {
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = scratch_path(name);
        unlink(path);
    }
    rmdir(directory);
}

static bool make_directory(const char *parent) {
    g_free(directory);
    directory = g_build_filename(parent, "clsan-XXXXXX", NULL);
    return g_path_is_absolute(parent) && !strpbrk(parent, " :") && mkdtemp(directory);
}

char *scratch_path(const char *name) {
    if (!directory) {
        if (!make_directory(g_get_tmp_dir()) && !make_directory("/tmp"))
            give_up("cannot make a temporary directory: %s; set TMPDIR", strerror(errno));
        atexit(remove_directory);
    }
    return g_build_filename(directory, name, NULL);
}

char *scratch_file(const char *name) {
    char *path = scratch_path(name);
    FILE *file = fopen(path, "we");
    if (!file || fclose(file)) give_up("cannot make %s: %s", path, strerror(errno));
    return path;
}
