#include "layer/lift/lifting.h"

#include "common/options.h"
#include "common/wire.h"
#include "layer/lift/lifter.h"
#include "report/report.h"

#include <stdio.h>
#include <utlist.h>

enum { VERSION_SIZE = 1024 };

struct liftings {
    struct lock lock;
    struct lifting *all;
};

static void destroy_lifting(void *record) {
    struct lifting *lifting = record;
    record_release(lifting->build);
    free(lifting->symbol);
    free(lifting->name);
    free(lifting->entry);
    free(lifting->pointers);
}

static void free_liftings(void *data, void *build) {
    (void)build;
    for (struct lifting *lifting = ((struct liftings *)data)->all, *next; lifting; lifting = next) {
        next = lifting->next;
        record_release(lifting);
    }
}

static void free_text(void *data, void *record) {
    (void)record;
    free(*(char **)data);
}

static const struct attachment_key key = {sizeof(struct liftings),
                                          &(const struct liftings){.lock = LOCK(LOCK_LIFTINGS)}, free_liftings};
static const struct attachment_key reason_key = {.size = sizeof(char *), .destroy = free_text};

/* Of the application's options, only those that change results still apply. SPIR-V needs the newest language. */
static char *options_for(const char *given, bool is_relaxed, cl_device_id device) {
    static const char *const kept[] = {"-cl-denorms-are-zero",  "-cl-fp32-correctly-rounded-divide-sqrt",
                                       "-cl-mad-enable",        "-cl-no-signed-zeros",
                                       "-cl-finite-math-only",  "-cl-unsafe-math-optimizations",
                                       "-cl-fast-relaxed-math", "-cl-uniform-work-group-size"};
    char version[VERSION_SIZE] = "", *options = NULL;
    size_t size = 0;
    driver.clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
    FILE *out = open_memstream(&options, &size);
    if (!out) return NULL;
    (void)fprintf(out, "-cl-std=CL%s",
                  strverscmp(version, "OpenCL 3") >= 0   ? "3.0"
                  : strverscmp(version, "OpenCL 2") >= 0 ? "2.0"
                                                         : "1.2");
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
        if (strstr(given, kept[i])) (void)fprintf(out, " %s", kept[i]);
    if (is_relaxed) (void)fputs(" -cl-unsafe-math-optimizations", out);
    if (fclose(out) == 0) return options;
    free(options);
    return NULL;
}

static bool take_refusal(struct lifting *lifting, struct context *context, const char *why) {
    lifting->build = build_new(context, 0);
    char **reason = lifting->build ? record_attach(lifting->build, &reason_key) : NULL;
    return reason && (lifting->build->no_source = *reason = strdup(why));
}

static bool take_text(struct lifting *lifting, const struct build *original, cl_device_id device,
                      const json_t *answer) {
    const json_t *pointers = json_object_get(answer, "pointers");
    lifting->pointers = calloc(json_array_size(pointers) + 1, sizeof *lifting->pointers);
    lifting->hidden = (kind_set)json_integer_value(json_object_get(answer, "hidden"));
    lifting->entry = wire_to_text(json_object_get(answer, "entry"));
    lifting->build = build_new(original->context, 1);
    struct unit *unit = lifting->build ? lifting->build->units[0] = unit_new(0) : NULL;
    if (!unit || !lifting->pointers || !lifting->entry) return false;
    for (; lifting->pointer_count < json_array_size(pointers); lifting->pointer_count++) {
        const json_t *pair = json_array_get(pointers, lifting->pointer_count);
        lifting->pointers[lifting->pointer_count] = (struct inner_pointer){
            (cl_uint)json_integer_value(json_array_get(pair, 0)), (size_t)json_integer_value(json_array_get(pair, 1))};
    }
    unit->text = wire_to_text(json_object_get(answer, "text"));
    unit->length = unit->text ? strlen(unit->text) : 0;
    unit->options =
        options_for(modules_of(original)->options, json_is_true(json_object_get(answer, "relaxed")), device);
    unit->places = json_dumps(json_object_get(answer, "places"), JSON_COMPACT);
    return unit->text && unit->options && unit->places;
}

/* Nearly every module is, and both checks are on by default, so this is no reason to call a launch unchecked. */
static void say_optimised(const char *name) {
    static atomic_flag was_said = ATOMIC_FLAG_INIT;
    if ((options()->checks & (KIND_BIT(KIND_ARRAY_BOUNDS) | KIND_BIT(KIND_UNINITIALIZED_USE))) &&
        !atomic_flag_test_and_set(&was_said))
        report_notice("the SPIR-V of '%s' is optimised, which hides array-bounds and most uninitialized-use, there and "
                      "in any other such kernel; compile with -O0 to find them",
                      name);
}

static struct lifting *lift(const struct kernel *kernel, cl_device_id device) {
    struct lifting *lifting = record_new(sizeof *lifting, destroy_lifting);
    if (!lifting) return NULL;
    const char *why;
    json_auto_t *answer = lifter_ask(modules_of(kernel->build), kernel->symbol, &why);
    if (answer) why = json_string_value(json_object_get(answer, "refused"));
    if (!why && json_integer_value(json_object_get(answer, "count")) != kernel->arg_count)
        why = "the driver gives the kernel other parameters than its SPIR-V has";
    lifting->symbol = strdup(kernel->symbol);
    lifting->name = answer ? wire_to_text(json_object_get(answer, "name")) : strdup(kernel->symbol);
    if (!why && lifting->name && json_is_true(json_object_get(answer, "optimised"))) say_optimised(lifting->name);
    if (lifting->symbol && lifting->name &&
        (why ? take_refusal(lifting, kernel->build->context, why) : take_text(lifting, kernel->build, device, answer)))
        return lifting;
    record_release(lifting);
    return NULL;
}

/* If there is none yet, `made` is added, unless it is NULL. */
static struct lifting *find_or_add(struct liftings *liftings, const char *symbol, struct lifting *made) {
    lock_take(&liftings->lock);
    struct lifting *found = liftings->all;
    while (found && strcmp(found->symbol, symbol) != 0) found = found->next;
    if (!found && made) LL_PREPEND(liftings->all, made);
    lock_drop(&liftings->lock);
    if (found) record_release(made);
    return found ? found : made;
}

struct lifting *lifting_of(const struct kernel *kernel, cl_device_id device) {
    struct liftings *liftings = record_attach(kernel->build, &key);
    struct lifting *found = liftings ? find_or_add(liftings, kernel->symbol, NULL) : NULL;
    return found || !liftings ? found : find_or_add(liftings, kernel->symbol, lift(kernel, device));
}
