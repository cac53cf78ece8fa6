/* Makes and removes the private directory. */
#include "cli/base/scratch.h"

#include "cli/base/complain.h"

#include <errno.h>
#include <ftw.h>
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 8 };

static char *directory;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

/* Links are removed, never followed. */
static void remove_directory(void) { nftw(directory, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT); }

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
