/* Gives the scenarios their OpenCL functions as hashcat and OpenCV get theirs: by dlsym, from the library that the
 * environment variable OPENED_LOADER names. */
#include "layer/process/driver.h"
#include "tests/support/check.h"

#include <dlfcn.h>
#include <stdlib.h>

static void *function_named(const char *name) {
    const char *loader = getenv("OPENED_LOADER");
    CHECK(loader);
    void *library = dlopen(loader, RTLD_NOW), *function = library ? dlsym(library, name) : NULL;
    CHECK(function);
    return function;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define CALL(type, name, version, parameters, arguments)                                                               \
    type name parameters { return ((__typeof__(&(name)))function_named(#name))arguments; }
#include "layer/process/driver_calls.h"
// NOLINTEND(bugprone-macro-parentheses)
