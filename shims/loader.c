/* The dynamic linker gives whoever asks for libOpenCL.so.1 a library of that name that is already loaded. So a
 * preloaded clsan loads two empty libraries, of that name and of libOpenCL.so, which depend on it: dlsym on their
 * handles then finds clsan's functions. The real loader must be opened by its path. */
#include "shims/loader.h"

#include "layer/process/home.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char loader_name[] = "libOpenCL.so.1";

static bool is_preloaded(void) {
    void *program = dlopen(NULL, RTLD_LAZY);
    bool preloaded = home_holds(dlsym(program, "clInitLayer"));
    dlclose(program);
    return preloaded;
}

__attribute__((constructor)) static void take_loaders_names(void) {
    char path[PATH_MAX];
    if (is_preloaded()) {
        if (home_path(loader_name, path)) dlopen(path, RTLD_LAZY);
        if (home_path("libOpenCL.so", path)) dlopen(path, RTLD_LAZY);
    }
    /* A failure here is not the application's to see. */
    dlerror();
}

/* NULL if there is no loader at the path, or if it is one of clsan's empty ones. */
static void *open_real(const char *path) {
    void *library = dlopen(path, RTLD_LAZY);
    if (library && dlsym(library, "clGetPlatformIDs") && !dlsym(library, "clInitLayer")) return library;
    if (library) dlclose(library);
    return NULL;
}

static Dl_serinfo *search_path(void *library) {
    Dl_serinfo size;
    Dl_serinfo *path = library && !dlinfo(library, RTLD_DI_SERINFOSIZE, &size) ? malloc(size.dls_size) : NULL;
    if (path) *path = size;
    if (path && dlinfo(library, RTLD_DI_SERINFO, path)) path->dls_cnt = 0;
    return path;
}

static const char *folder_at(const Dl_serinfo *path, unsigned index) {
    const Dl_serpath *folders = path->dls_serpath;
    return folders[index].dls_name;
}

/* Looks in the caller's RPATH or RUNPATH, by which a conda environment has its own loader: that is the caller's search
 * path, less the end that it shares with the C library's. */
static void *open_for_caller(const void *caller) {
    Dl_info info;
    void *module = NULL, *library = NULL, *libc = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
    dladdr1(caller, &info, &module, RTLD_DL_LINKMAP);
    Dl_serinfo *own = search_path(module), *common = search_path(libc);
    unsigned count = own && common ? own->dls_cnt : 0;
    for (unsigned left = count ? common->dls_cnt : 0; count && left; count--)
        if (strcmp(folder_at(own, count - 1), folder_at(common, --left)) != 0) break;
    for (unsigned i = 0; !library && i < count; i++) {
        char path[PATH_MAX];
        if (snprintf(path, sizeof path, "%s/%s", folder_at(own, i), loader_name) < PATH_MAX) library = open_real(path);
    }
    free(own);
    free(common);
    if (libc) dlclose(libc);
    return library;
}

/* In a namespace of its own the name is free, so the dynamic linker makes its usual search, cache and all. */
static void *open_from_system(void) {
    struct link_map *found = NULL;
    void *probe = dlmopen(LM_ID_NEWLM, loader_name, RTLD_LAZY);
    char *path = probe && !dlinfo(probe, RTLD_DI_LINKMAP, &found) ? strdup(found->l_name) : NULL;
    if (probe) dlclose(probe);
    void *library = path ? open_real(path) : NULL;
    free(path);
    return library;
}

/* A Python wheel brings its own loader, under a name such as libOpenCL-1a2b3c4d.so.1. */
static void *open_loaded(void) {
    void *library = NULL;
    for (const struct link_map *module = _r_debug.r_map; module && !library; module = module->l_next)
        if (!strncmp(basename(module->l_name), "libOpenCL", strlen("libOpenCL"))) library = open_real(module->l_name);
    return library;
}

void *loader_function(const char *name, const void *caller) {
    static bool searched;
    static void *loader;
    if (!searched) {
        searched = true;
        loader = open_loaded();
        if (!loader) loader = open_for_caller(caller);
        if (!loader) loader = open_from_system();
    }
    /* Another preloaded tool, or a driver that the application links directly, comes before the loader. */
    void *function = dlsym(RTLD_NEXT, name);
    if (!function && loader) function = dlsym(loader, name);
    dlerror();
    return function;
}
