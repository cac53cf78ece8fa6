/* Finds lib/ beside the bin/ that holds this command. */
#include "cli/base/layout.h"

#include "cli/base/complain.h"

#include <glib.h>

static char *under_lib(const char *name) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    if (!self) give_up("cannot find its own files, since /proc is not mounted");
    g_autofree char *relative = g_build_filename("../../lib", name, NULL);
    char *path = g_canonicalize_filename(relative, self);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) give_up("%s is missing; build or install clsan again", path);
    return path;
}

char *layout_library(void) { return under_lib("libclsan.so"); }

char *layout_helper(const char *name) {
    g_autofree char *relative = g_build_filename("clsan", name, NULL);
    return under_lib(relative);
}
