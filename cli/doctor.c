/* `clsan doctor`: tries each way in on each device, and says what to do about whatever does not work. */
#include "cli/base/complain.h"
#include "cli/base/layout.h"
#include "cli/base/request.h"
#include "cli/commands.h"
#include "cli/doctor/trial.h"
#include "report/text.h"

#include <stdlib.h>

static const kind_set PLANTED = KIND_BIT(KIND_OUT_OF_BOUNDS) | KIND_BIT(KIND_DATA_RACE);

static const struct {
    const char *name, *cure;
} ways[] = {
    [WAY_PRELOAD] = {"clsan, LD_PRELOAD", "look for another libOpenCL in LD_PRELOAD, or build clsan again"},
    [WAY_LAYER] = {"OPENCL_LAYERS", "this loader ignores layers; use the clsan command, or ocl-icd 2.3.0 or later"},
    [WAY_REGISTRY] = {"clsan register",
                      "this loader has no registry; use the clsan command, or ocl-icd 2.3.2 or later"},
};

static __attribute__((format(printf, 2, 3))) void print_row(const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_auto_t *text = string_vformat(format, arguments);
    va_end(arguments);
    printf("%-22s", label);
    text_plain(stdout, json_string_value(text));
    putchar('\n');
    fflush(stdout);
}

static kind_set kind_bit(const char *name) { return KIND_BIT(kind_named(name, strlen(name))); }

static bool found_the_faults(const struct trial *trial) {
    kind_set found = 0;
    for (size_t i = 0; i < json_array_size(trial->merged.findings); i++)
        found |= kind_bit(get_text(json_array_get(trial->merged.findings, i), "kind"));
    return !trial->failure && (found & PLANTED) == PLANTED;
}

static void print_kinds(const char *label, kind_set kinds) {
    enum { KINDS_A_ROW = 4 };
    g_autoptr(GString) row = g_string_new(NULL);
    int count = 0;
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        if (!(kinds & KIND_BIT(kind))) continue;
        bool is_last = kinds >> kind == 1;
        g_string_append_printf(row, "%s%s%s", row->len ? " " : "", kind_name(kind), is_last ? "" : ",");
        if (++count % KINDS_A_ROW && !is_last) continue;
        print_row(count <= KINDS_A_ROW ? label : "", "%s", row->str);
        g_string_truncate(row, 0);
    }
}

static void print_checks(const struct merged *merged) {
    kind_set missing = 0;
    for (size_t i = 0; i < json_array_size(merged->unchecked); i++) {
        const json_t *kinds = json_object_get(json_array_get(merged->unchecked, i), "kinds");
        for (size_t k = 0; k < json_array_size(kinds); k++) missing |= kind_bit(item_text(kinds, k));
    }
    print_kinds("  checks", KINDS_ALL & ~missing);
    print_kinds("  not available", KINDS_ALL & missing);
    for (size_t i = 0; i < json_array_size(merged->unchecked); i++)
        print_row("  because", "%s", get_text(json_array_get(merged->unchecked, i), "reason"));
    if ((missing & PLANTED) == PLANTED)
        print_row("  cure", "kernels are rewritten with clang 19; on Debian, apt-get install clang-19 libclang1-19");
}

static void print_way(enum way way, const struct trial *trial) {
    g_autofree char *label = g_strconcat("  ", ways[way].name, NULL);
    if (found_the_faults(trial)) print_row(label, "works: the planted overrun and race were found");
    else if (trial->failure) print_row(label, "fails: %s; see whether the driver works without clsan", trial->failure);
    else if (!trial_was_seen(trial)) print_row(label, "does not work: %s", ways[way].cure);
    else print_row(label, "is loaded, but the planted faults were not found");
}

/* Returns whether the clsan command works on the device. */
static bool examine(const json_t *device, int index) {
    g_autofree char *label = g_strdup_printf("device %d", index);
    putchar('\n');
    print_row(label, "%s (%s, driver %s)", get_text(device, "name"), get_text(device, "platform"),
              get_text(device, "driver"));
    struct trial preloaded = trial_run(WAY_PRELOAD, index);
    print_way(WAY_PRELOAD, &preloaded);
    for (enum way way = WAY_LAYER; way <= WAY_REGISTRY; way++) {
        struct trial trial = trial_run(way, index);
        print_way(way, &trial);
        trial_clear(&trial);
    }
    if (trial_was_seen(&preloaded) && !preloaded.failure) print_checks(&preloaded.merged);
    bool works = found_the_faults(&preloaded);
    trial_clear(&preloaded);
    return works;
}

/* Prints the loader, and returns the probe's list of devices. */
static json_t *survey(void) {
    struct trial bare = trial_run(WAY_NONE, NO_DEVICE);
    /* A driver may print before the probe does. */
    const char *listing = bare.out ? strstr(bare.out, "{\"loader\"") : NULL;
    json_auto_t *found = listing ? json_loads(listing, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    const json_t *loader = json_object_get(found, "loader");
    if (!found) {
        print_row("loader", "fails: %s", bare.failure ? bare.failure : "it gave no answer");
        print_row("cure", "install an OpenCL loader; on Debian, apt-get install ocl-icd-libopencl1");
    } else if (has_field(loader, "name"))
        print_row("loader", "%s (%s %s)", get_text(loader, "path"), get_text(loader, "name"),
                  get_text(loader, "version"));
    else print_row("loader", "%s", get_text(loader, "path"));
    if (trial_was_seen(&bare)) print_row("", "it loads clsan into every program, until 'clsan unregister'");
    trial_clear(&bare);
    return json_incref(json_object_get(found, "devices"));
}

int command_doctor(char **args) {
    if (request_parse(args, 0, false)->operands->len) give_up("doctor takes no arguments");
    g_autofree char *library = layout_library();
    print_row("clsan " CLSAN_VERSION, "%s", library);
    json_auto_t *devices = survey();
    size_t count = json_array_size(devices), working = 0;
    if (!count) {
        print_row("devices", "none%s", getenv("OCL_ICD_VENDORS") ? "; OCL_ICD_VENDORS is set, and may hide them" : "");
        print_row("cure", "install a driver; for the CPU on Debian, apt-get install pocl-opencl-icd");
        return EXIT_FAILURE;
    }
    for (size_t i = 0; i < count; i++) working += examine(json_array_get(devices, i), (int)i);
    printf("\nChecking works on %zu of %zu device%s.\n", working, count, count == 1 ? "" : "s");
    return working == count ? EXIT_SUCCESS : EXIT_FAILURE;
}
