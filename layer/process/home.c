/* Where the library is. */
#include "layer/process/home.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char folder[PATH_MAX];
static const void *base;

/* At load time, because the name that the library was loaded by may be relative to a directory that is then left. */
__attribute__((constructor(101))) static void find_home(void) {
    Dl_info self;
    if (!dladdr(folder, &self)) return;
    base = self.dli_fbase;
    char *name = realpath(self.dli_fname, folder) ? strrchr(folder, '/') : folder;
    *name = '\0';
}

bool home_path(const char *name, char path[PATH_MAX]) {
    return *folder && snprintf(path, PATH_MAX, "%s/clsan/%s", folder, name) < PATH_MAX;
}

bool home_holds(const void *address) {
    Dl_info found;
    return dladdr(address, &found) && found.dli_fbase == base;
}
