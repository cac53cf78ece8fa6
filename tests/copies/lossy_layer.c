/* Stands for a compiler that loses a store: in optimised builds only, it drops each statement that follows a marker.
 * The marker is a comment, so the fault vanishes from an instrumented twin, as a real one may. A store of 4242
 * is the reverse: only in a twin does it store another number. */
#include "tests/support/check.h"
#include "tests/support/layer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char marker[] = "/* lost */", guard[sizeof marker] = "if (KEPT) ";

static cl_program mark(cl_context context, cl_uint count, const char **strings, const size_t *lengths, cl_int *status) {
    char *text = NULL;
    size_t size = 0;
    FILE *joined = open_memstream(&text, &size);
    for (cl_uint i = 0; i < count; i++)
        fwrite(strings[i], 1, lengths && lengths[i] ? lengths[i] : strlen(strings[i]), joined);
    CHECK(fclose(joined) == 0);
    for (char *at = text; (at = strstr(at, marker));) memcpy(at, guard, sizeof guard - 1);
    for (char *at = text; strstr(text, "CLSAN_") && (at = strstr(at, "4242"));) at[0] = '7';
    cl_program program = layer_next.clCreateProgramWithSource(context, 1, (const char *[]){text}, NULL, status);
    free(text);
    return program;
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void (*notify)(cl_program, void *), void *data) {
    char *all = NULL;
    CHECK(asprintf(&all, "%s -DKEPT=%d", options ? options : "", options && strstr(options, "-cl-opt-disable")) > 0);
    cl_int status = layer_next.clBuildProgram(program, count, devices, all, notify, data);
    free(all);
    return status;
}

void layer_hook(cl_icd_dispatch *own) {
    own->clCreateProgramWithSource = mark;
    own->clBuildProgram = build;
}
