/* Why a program did not build, or gave no kernel. */
#include "layer/validate/causes.h"

#include <stdio.h>

static char *log_of(cl_program program, cl_device_id device) {
    size_t size = 0;
    if (driver.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size)) return NULL;
    char *log = calloc(1, size + 1);
    if (log && driver.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL)) *log = '\0';
    return log;
}

/* Cuts out the first line that speaks of an error, or else the first that says anything. */
static char *first_error(char *log) {
    char *line = strstr(log, "error:");
    if (!line) line = strcasestr(log, "error");
    while (line && line > log && line[-1] != '\n') line--;
    if (!line) line = log + strspn(log, " \t\r\n");
    line[strcspn(line, "\r\n")] = '\0';
    return line;
}

/* Drivers name the source by a temporary file, whose folder tells the user nothing. */
static void drop_folder(char *line) {
    char *path = strncmp(line, "error: /", strlen("error: /")) ? line : line + strlen("error: ");
    char *name = *path == '/' ? memrchr(path, '/', strcspn(path, ":")) : NULL;
    if (name) memmove(path, name + 1, strlen(name + 1) + 1);
}

static bool quote_log(cl_program program, enum refusal_cause cause, struct diagnosis *diagnosis) {
    cl_device_id devices[DEVICE_LIMIT];
    size_t count = devices_of(context_of(HANDLE_PROGRAM, program), devices);
    bool found = false;
    for (size_t i = 0; !found && i < count; i++) {
        cl_build_status status = CL_BUILD_NONE;
        driver.clGetProgramBuildInfo(program, devices[i], CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);
        char *log = status == CL_BUILD_ERROR ? log_of(program, devices[i]) : NULL;
        char *line = log ? first_error(log) : NULL;
        if (line) drop_folder(line);
        found = line && *line && diagnose(diagnosis, (struct refusal){.cause = cause, .text = line});
        free(log);
    }
    return found;
}

static bool list_kernels(cl_program program, const char *wanted, struct diagnosis *diagnosis) {
    size_t size = 0;
    if (driver.clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size)) return false;
    char *names = calloc(1, size + 1);
    bool found = names && !driver.clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, names, NULL) &&
                 diagnose(diagnosis, (struct refusal){.cause = REFUSAL_KERNEL_NAME, .name = wanted, .text = names});
    free(names);
    return found;
}

bool causes_of_program(const struct call *call, struct diagnosis *diagnosis) {
    cl_program program = call->made ? call->made : call_handle(call, HANDLE_PROGRAM);
    const char *given = call_pointer(call, "options");
    switch (diagnosis->refusal.status) {
    case CL_BUILD_PROGRAM_FAILURE:
    case CL_COMPILE_PROGRAM_FAILURE:
    case CL_LINK_PROGRAM_FAILURE: return program && quote_log(program, REFUSAL_BUILD_LOG, diagnosis);
    case CL_INVALID_BUILD_OPTIONS:
    case CL_INVALID_COMPILER_OPTIONS:
    case CL_INVALID_LINKER_OPTIONS:
        return given && diagnose(diagnosis, (struct refusal){.cause = REFUSAL_OPTIONS, .text = given});
    case CL_INVALID_PROGRAM_EXECUTABLE:
        return program && (quote_log(program, REFUSAL_BUILD_FAILED, diagnosis) ||
                           diagnose(diagnosis, (struct refusal){.cause = REFUSAL_NOT_BUILT}));
    case CL_INVALID_KERNEL_NAME: return program && list_kernels(program, call_pointer(call, "kernel_name"), diagnosis);
    default: return false;
    }
}
