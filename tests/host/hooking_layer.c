/* Lets the application act in the middle of a build: it calls the application's `during_build` before each. */
#include "tests/support/layer.h"

#include <dlfcn.h>

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void (*notify)(cl_program, void *), void *data) {
    void (*hook)(void) = dlsym(RTLD_DEFAULT, "during_build");
    if (hook) hook();
    return layer_next.clBuildProgram(program, count, devices, options, notify, data);
}

void layer_hook(cl_icd_dispatch *own) { own->clBuildProgram = build; }
