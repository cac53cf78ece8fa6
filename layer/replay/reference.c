#include "layer/replay/reference.h"

#include "common/cache.h"
#include "common/options.h"
#include "layer/objects/hidden.h"
#include "layer/process/reasons.h"
#include "layer/replay/sources.h"

#include <stdio.h>

extern const char silent_code[], unfused_code[];

enum { MOST_BENCHES = 64, BUILDS_KEPT = 128 };
#define UNOPTIMISED "-w -cl-opt-disable"

/* Only collectors come here, so LOCK_COLLECTING guards these tables, and the arguments of their kernels. A build that
 * failed is kept too, so that it is tried once. */
static struct kept_build {
    struct digest key;
    cl_kernel kernel;
    struct trouble trouble;
} builds[BUILDS_KEPT];

static size_t builds_made;
static struct bench benches[MOST_BENCHES];

cl_device_id reference_device(void) {
    static cl_device_id device;
    if (!device && options()->replay_device) device = device_named(options()->replay_device);
    return device;
}

static const struct bench *bench_on(cl_device_id device, struct trouble *trouble) {
    for (struct bench *bench = benches; bench < benches + MOST_BENCHES; bench++) {
        if (bench->device == device) return bench;
        if (!bench->device) return bench_open(bench, device, trouble) ? bench : NULL;
    }
    trouble_is(trouble, "launches have been replayed on %d devices already", MOST_BENCHES);
    return NULL;
}

static struct digest key_of(const struct launch *launch, const struct bench *bench, enum version version) {
    const struct build *build = launch->kernel->build;
    struct digest key = {(uintptr_t)bench, version};
    digest_add(&key, &launch->queue->device, sizeof(cl_device_id));
    digest_add_text(&key, launch->kernel->name);
    digest_add_text(&key, build->link_options);
    for (size_t i = 0; i < build->unit_count; i++) {
        digest_add_text(&key, build->units[i]->text);
        digest_add_text(&key, build->units[i]->options);
        digest_add_text(&key, build->units[i]->snapshot);
    }
    return key;
}

static cl_kernel build_version(struct capture *capture, const struct launch *launch, const struct bench *bench,
                               enum version version, struct trouble *trouble) {
    char *prelude = NULL;
    if (asprintf(&prelude, "%s%s#line 1\n", capture->description->uses_printf ? silent_code : "",
                 version == VERSION_UNFUSED ? unfused_code : "") < 0) {
        trouble_is(trouble, REASON_NO_MEMORY);
        return NULL;
    }
    bool is_optimised = version == VERSION_OWN || options()->replay_device || options()->replay_twin;
    cl_kernel kernel = NULL;
    if (sources_add(capture, launch, trouble)) {
        kernel = captured_build(&capture->captured, bench, prelude, is_optimised ? "-w" : UNOPTIMISED, trouble);
        /* A function that is only `inline` has no definition for the calls that are now left. */
        if (!kernel && !is_optimised)
            kernel = captured_build(&capture->captured, bench, prelude, UNOPTIMISED " -Dinline= -D__inline=", trouble);
    }
    free(prelude);
    return kernel;
}

static const struct kept_build *kept_version(struct capture *capture, const struct launch *launch,
                                             const struct bench *bench, enum version version) {
    struct digest key = key_of(launch, bench, version);
    for (const struct kept_build *kept = builds; kept < builds + BUILDS_KEPT; kept++)
        if (!memcmp(&kept->key, &key, sizeof key)) return kept;
    struct kept_build *oldest = &builds[builds_made++ % BUILDS_KEPT];
    if (oldest->kernel) driver.clReleaseKernel(oldest->kernel);
    oldest->key = key;
    oldest->kernel = build_version(capture, launch, bench, version, &oldest->trouble);
    return oldest;
}

static bool run_own(const struct capture *capture, const struct queue *queue, struct file **results,
                    struct trouble *trouble) {
    struct bench bench = {queue->device, queue->context->handle, hidden_queue(queue->context, queue->device)};
    if (!bench.queue) return trouble_is(trouble, "the driver would not make another queue");
    return captured_execute(&capture->captured, &bench, capture->kernel, CONTENTS_WHOLE, results, trouble);
}

bool reference_run(struct capture *capture, const struct launch *launch, enum version version, struct file **results,
                   struct trouble *trouble) {
    if (!HOLDS(lock_is_held(LOCK_COLLECTING))) return trouble_is(trouble, "%s", invariant_take());
    if (version == VERSION_OWN && !capture->description->uses_printf)
        return run_own(capture, launch->queue, results, trouble);
    const char *named = version == VERSION_OWN ? NULL : options()->replay_device;
    cl_device_id device = named ? reference_device() : launch->queue->device;
    if (!device) return trouble_is(trouble, "no device's name or platform contains '%s'", named);
    const struct bench *bench = bench_on(device, trouble);
    if (!bench) return false;
    const struct kept_build *kept = kept_version(capture, launch, bench, version);
    if (!kept->kernel) return trouble_is(trouble, "%s", kept->trouble.text);
    return captured_execute(&capture->captured, bench, kept->kernel, CONTENTS_WHOLE, results, trouble);
}
