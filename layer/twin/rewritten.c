#include "layer/twin/rewritten.h"

#include "common/wire.h"
#include "layer/launch/collect.h"
#include "layer/process/reasons.h"
#include "layer/twin/lifted_places.h"
#include "layer/twin/source.h"
#include "layer/twin/strategy.h"
#include "layer/twin/variant.h"

#include <utlist.h>

struct twin_build {
    struct lock lock;
    struct claim rewriting;
    struct rewritten *all;
};

static char **texts_from(const json_t *array) {
    char **texts = calloc(json_array_size(array) + 1, sizeof *texts);
    for (size_t i = 0; texts && i < json_array_size(array); i++) {
        texts[i] = wire_to_text(json_array_get(array, i));
        if (texts[i]) continue;
        while (i--) free(texts[i]);
        free(texts);
        return NULL;
    }
    return texts;
}

static void free_texts(char **texts) {
    for (size_t i = 0; texts && texts[i]; i++) free(texts[i]);
    free(texts);
}

static bool describe(struct twin_kernel *kernel) {
    const struct kernel_traits *traits = &kernel->facts.traits;
    if (!HOLDS((size_t)traits->parameter_count <= kernel->facts.object_count)) return false;
    struct twin_parameter *parameters = calloc((size_t)traits->parameter_count + 1, sizeof *parameters);
    kernel->description = (struct twin_description){.parameters = parameters,
                                                    .uses_atomics = traits->uses_atomics,
                                                    .uses_printf = traits->uses_printf,
                                                    .uses_reals = traits->uses_reals,
                                                    .uses_groups = traits->uses_groups,
                                                    .uses_sub_groups = traits->uses_sub_groups,
                                                    .follows_pointers = traits->hides_objects,
                                                    .has_program_variables = kernel->rewritten->has_program_variables};
    for (word i = 0; parameters && i < traits->parameter_count; i++) {
        const struct object_facts *object = &kernel->facts.objects[i];
        parameters[i] =
            (struct twin_parameter){.name = kernel_string(kernel, object->name),
                                    .type = kernel_string(kernel, object->type),
                                    .space = object->kind == OBJECT_IMAGE ? SPACE_IMAGE : (enum space)object->space,
                                    .element_size = (size_t)object->element_size,
                                    .layout = kernel_string(kernel, object->layout),
                                    .members = kernel_string(kernel, object->members),
                                    .read = object->read,
                                    .written = object->written};
    }
    return parameters != NULL;
}

static bool load_kernel(struct twin_kernel *kernel, const json_t *answer, size_t file_count) {
    struct kernel_facts *facts = &kernel->facts;
    size_t count = 0;
    struct kernel_traits *traits = wire_to_rows(json_object_get(answer, "traits"), &count, sizeof *traits);
    bool has_traits = traits && count == 1;
    if (has_traits) facts->traits = *traits;
    free(traits);
    facts->sites = wire_to_rows(json_object_get(answer, "sites"), &facts->site_count, sizeof *facts->sites);
    facts->objects = wire_to_rows(json_object_get(answer, "objects"), &facts->object_count, sizeof *facts->objects);
    facts->steps = wire_to_rows(json_object_get(answer, "steps"), &facts->step_count, sizeof *facts->steps);
    facts->targets = wire_to_rows(json_object_get(answer, "targets"), &count, sizeof(word));
    kernel->name = wire_to_text(json_object_get(answer, "name"));
    kernel->strings = texts_from(json_object_get(answer, "strings"));
    struct table_sizes sizes = {count, json_array_size(json_object_get(answer, "strings")), file_count};
    return has_traits && facts->sites && facts->objects && facts->steps && facts->targets && kernel->name &&
           kernel->strings && facts_are_valid(facts, sizes) && describe(kernel);
}

static bool load(struct rewritten *rewritten, const json_t *answer) {
    const json_t *kernels = json_object_get(answer, "kernels"), *files = json_object_get(answer, "files");
    rewritten->has_program_variables = json_is_true(json_object_get(answer, "has_program_variables"));
    rewritten->texts = texts_from(json_object_get(answer, "texts"));
    rewritten->kernels = calloc(json_array_size(kernels) + 1, sizeof *rewritten->kernels);
    rewritten->files = calloc(json_array_size(files) + 1, sizeof *rewritten->files);
    bool is_whole = rewritten->texts && rewritten->kernels && rewritten->files;
    while (is_whole && rewritten->kernel_count < json_array_size(kernels)) {
        struct twin_kernel *kernel = &rewritten->kernels[rewritten->kernel_count];
        kernel->rewritten = rewritten;
        is_whole = load_kernel(kernel, json_array_get(kernels, rewritten->kernel_count++), json_array_size(files));
    }
    while (is_whole && rewritten->file_count < json_array_size(files)) {
        const json_t *pair = json_array_get(files, rewritten->file_count);
        struct twin_file *file = &rewritten->files[rewritten->file_count++];
        *file = (struct twin_file){wire_to_text(json_array_get(pair, 0)), wire_to_text(json_array_get(pair, 1))};
        is_whole = file->text && (file->name || json_is_null(json_array_get(pair, 0)));
    }
    return is_whole;
}

static void free_kernel(struct twin_kernel *kernel) {
    for (size_t i = 0; i < MEMO_SIZE; i++) record_release(kernel->memo[i]);
    free((void *)kernel->description.parameters);
    free_texts(kernel->strings);
    free(kernel->name);
    free(kernel->facts.sites);
    free(kernel->facts.objects);
    free(kernel->facts.steps);
    free(kernel->facts.targets);
}

static void free_rewritten(struct rewritten *rewritten) {
    variants_free(rewritten);
    for (size_t i = 0; i < rewritten->kernel_count; i++) free_kernel(&rewritten->kernels[i]);
    for (size_t i = 0; i < rewritten->file_count; i++) {
        free(rewritten->files[i].name);
        free(rewritten->files[i].text);
    }
    free(rewritten->kernels);
    free(rewritten->files);
    free_texts(rewritten->texts);
    free(rewritten->asked);
    free(rewritten->refusal);
    free(rewritten);
}

static struct rewritten *rewrite(const struct build *build, cl_device_id device, const char *name) {
    struct rewritten *rewritten = calloc(1, sizeof *rewritten);
    if (!rewritten) return NULL;
    *rewritten =
        (struct rewritten){.lock = LOCK(LOCK_REWRITTEN), .building = CLAIM, .build = build, .asked = strdup(name)};
    const char *why = "the driver would not describe the device";
    report_build_begin(name);
    json_t *answer =
        target_of(device, &rewritten->target) ? source_rewrite(build, &rewritten->target, name, &why) : NULL;
    report_progress_end();
    /* In a callback the driver cannot be asked for its macros, but at a later launch it can. */
    bool is_put_off = !answer && !collect_may_block();
    if (answer) why = json_string_value(json_object_get(answer, "refused"));
    if (why) rewritten->refusal = strdup(why);
    bool is_whole = rewritten->asked &&
                    (why ? rewritten->refusal != NULL : load(rewritten, answer) && lifted_places_apply(rewritten));
    json_decref(answer);
    rewritten->broken = invariant_take();
    if ((is_whole || (rewritten->asked && rewritten->broken)) && !is_put_off) return rewritten;
    free_rewritten(rewritten);
    return NULL;
}

static void free_twins(void *data, void *build) {
    (void)build;
    for (struct rewritten *rewritten = ((struct twin_build *)data)->all, *next; rewritten; rewritten = next) {
        next = rewritten->next;
        free_rewritten(rewritten);
    }
}

static const struct attachment_key key = {
    sizeof(struct twin_build), &(const struct twin_build){.lock = LOCK(LOCK_REWRITES), .rewriting = CLAIM}, free_twins};

static struct rewritten *look_up(const struct twin_build *twins, const struct launch *launch) {
    struct rewritten *each = twins->all;
    while (each && (each->target.device != launch->queue->device ||
                    !(each->has_program_variables || !strcmp(each->asked, launch->kernel->entry))))
        each = each->next;
    return each;
}

/* One kernel of a build is rewritten at a time, since the answer may turn out to be for all of them. */
static struct rewritten *find_or_rewrite(struct twin_build *twins, const struct launch *launch) {
    lock_take(&twins->lock);
    struct rewritten *rewritten = look_up(twins, launch);
    while (!rewritten && twins->rewriting.is_taken && collect_await(&twins->rewriting, &twins->lock))
        rewritten = look_up(twins, launch);
    if (!rewritten && !twins->rewriting.is_taken) {
        claim_begin(&twins->rewriting, &twins->lock);
        rewritten = rewrite(launch->kernel->build, launch->queue->device, launch->kernel->entry);
        claim_end(&twins->rewriting, &twins->lock);
        if (rewritten) LL_PREPEND(twins->all, rewritten);
    }
    lock_drop(&twins->lock);
    return rewritten;
}

static struct twin_kernel *find_kernel(const struct launch *launch, const char **why) {
    struct build *build = launch->kernel->build;
    const char *name = launch->kernel->entry;
    *why = build->unit_count ? REASON_NO_MEMORY : build->no_source;
    struct twin_build *twins = build->unit_count ? record_attach(build, &key) : NULL;
    if (twins && !collect_may_block()) *why = REASON_IN_CALLBACK;
    struct rewritten *rewritten = twins ? find_or_rewrite(twins, launch) : NULL;
    if (!rewritten) return NULL;
    *why = rewritten->broken;
    if (*why) return NULL;
    *why = rewritten->refusal ? rewritten->refusal : "the kernel that clsan found in the source is not the driver's";
    for (struct twin_kernel *kernel = rewritten->kernels;
         kernel && kernel < rewritten->kernels + rewritten->kernel_count; kernel++)
        if (!strcmp(kernel->name, name) && kernel->facts.traits.parameter_count == launch->kernel->arg_count)
            return kernel;
    return NULL;
}

/* A kernel's record keeps the latest answer, so that a launch finds it with no lock and no search. */
struct twin_kernel *rewritten_kernel(const struct launch *launch, const char **why) {
    static const struct attachment_key latest_key = {.size = sizeof(struct twin_kernel *)};
    struct twin_kernel *_Atomic *latest = record_attach(launch->kernel, &latest_key);
    struct twin_kernel *kernel = latest ? *latest : NULL;
    *why = NULL;
    if (kernel && kernel->rewritten->target.device == launch->queue->device && !kernel->rewritten->broken)
        return kernel;
    kernel = find_kernel(launch, why);
    if (latest) *latest = kernel;
    return kernel;
}
