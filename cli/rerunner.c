/* The OpenCL application that `clsan rerun` checks.
 *
 *     clsan-rerun DEVICE FOLDER...
 *
 * It runs the launch in each folder, and prints a digest of each memory object afterwards. An empty DEVICE is the one
 * that the launch was saved on or, if that is not here, the first. */
#include "cli/base/complain.h"
#include "common/cache.h"
#include "layer/process/locator.h"
#include "layer/replay/captured/captured.h"
#include "report/text.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>

struct _cl_icd_dispatch driver;

static void find_functions(void) {
#define CALL(type, name, version, parameters, arguments) driver.name = dlsym(RTLD_DEFAULT, #name);
#include "layer/process/driver_calls.h"
}

static cl_device_id choose_device(const struct captured_launch *captured, const char *wanted, struct trouble *trouble) {
    cl_device_id device = device_named(*wanted ? wanted : get_text(captured->manifest, "device"));
    if (!device && !*wanted) device = device_named("");
    if (!device) trouble_is(trouble, "no device's name or platform contains '%s'; 'clsan doctor' lists them", wanted);
    return device;
}

static void print_results(const char *folder, cl_device_id device, const struct file *results) {
    char name[DEVICE_NAME_SIZE];
    device_name(device, name);
    text_plain(stdout, folder);
    printf(": ran on %s\n", name);
    for (const struct file *file = results; file; file = file->next) {
        struct digest digest = {0};
        digest_add(&digest, file->bytes, file->size);
        printf("  %016" PRIx64 " ", digest.low);
        text_plain(stdout, file->name);
        putchar('\n');
    }
}

static bool rerun(const char *folder, const char *wanted, struct trouble *trouble) {
    struct captured_launch captured = {0};
    struct bench bench = {0};
    struct file *results = NULL;
    setenv(SAVED_LAUNCH_VARIABLE, folder, true);
    cl_device_id device = captured_read(&captured, folder, trouble) ? choose_device(&captured, wanted, trouble) : NULL;
    cl_kernel kernel = NULL;
    if (device && bench_open(&bench, device, trouble)) kernel = captured_build(&captured, &bench, "", "", trouble);
    bool has_run = kernel && captured_execute(&captured, &bench, kernel, CONTENTS_AS_SEEN, &results, trouble);
    if (has_run) print_results(folder, device, results);
    if (kernel) driver.clReleaseKernel(kernel);
    files_free(results);
    bench_close(&bench);
    captured_clear(&captured);
    return has_run;
}

int main(int count, char **args) {
    int status = count > 2 ? 0 : STATUS_MISUSE;
    find_functions();
    for (int i = 2; i < count; i++) {
        struct trouble trouble;
        if (rerun(args[i], args[1], &trouble)) continue;
        json_auto_t *line = string_format("clsan: %s: %s", args[i], trouble.text);
        text_plain(stderr, json_string_value(line));
        fputc('\n', stderr);
        status = STATUS_MISUSE;
    }
    return status;
}
