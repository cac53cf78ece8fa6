#include "layer/replay/replay.h"

#include "common/options.h"
#include "layer/launch/collect.h"
#include "layer/process/reasons.h"
#include "layer/replay/outputs.h"
#include "layer/replay/recording.h"
#include "layer/replay/save.h"
#include "layer/replay/verdict.h"

static bool is_on(void) { return options()->replay && (options()->checks & KIND_BIT(KIND_REPLAY_MISMATCH)); }

static void not_compared(struct launch *launch, const char *why) {
    if (is_on()) launch_unchecked(launch, KIND_BIT(KIND_REPLAY_MISMATCH), "the launch cannot be compared: %s", why);
}

static void replay(struct launch *launch, struct capture *capture) {
    struct trouble trouble;
    if (!capture->description) not_compared(launch, "clsan has no source of it that it can read");
    else if (!capture->is_whole) not_compared(launch, capture->trouble.text);
    else if (capture->description->follows_pointers && launch->coverage == COVERAGE_UNCHECKED)
        not_compared(launch, "its pointers may lead out of the copies");
    else if (!collect_may_block()) not_compared(launch, "it was seen to end inside a callback, where nothing may wait");
    else if (!verdict_reach(launch, capture, &trouble)) not_compared(launch, trouble.text);
}

static void let_go(struct launch *launch) {
    capture_free(launch->capture);
    launch->capture = NULL;
    launch->save = NULL;
}

/* A faulty kernel could hang or crash the driver, so it is not run again, even if its finding is suppressed. */
static void collect(struct launch *launch, void *data, bool completed) {
    struct capture *capture = data;
    if (!completed) capture->is_whole = trouble_is(&capture->trouble, "it did not complete");
    if (capture->number) recording_add(launch, capture);
    if (capture->is_enqueued && capture->is_compared && !launch->faults) replay(launch, capture);
    else if (capture->is_compared && launch->faults && !launch->findings)
        not_compared(launch, "it has a suppressed finding");
    let_go(launch);
}

void replay_begin(struct launch *launch) {
    if (!is_on() && !options()->save_launch && !options()->record) return;
    const struct build *build = launch->kernel->build;
    struct capture *capture = capture_take(launch, is_on() || !build->unit_count || build_is_lifted(build));
    launch->capture = capture;
    if (!capture) not_compared(launch, REASON_NO_MEMORY);
    else if (capture->ready) launch_start_after(launch, capture->ready);
    if (capture && options()->save_launch) launch->save = save_launch;
}

void replay_follow(struct launch *launch, bool is_enqueued, bool runs_twin) {
    struct capture *capture = launch->capture;
    if (!capture) return;
    capture->is_enqueued = is_enqueued;
    capture->is_compared = is_on() && (runs_twin || !options()->replay_twin);
    if (is_enqueued && options()->record) recording_number(capture);
    if (capture->number || (is_on() && runs_twin && options()->replay_twin)) outputs_take(capture, launch);
    /* With nothing to copy there is no command to follow yet. */
    if (capture->ready || driver.clEnqueueMarkerWithWaitList(launch->queue->handle, 0, NULL, &capture->ready) == 0) {
        launch_collect_after(launch, capture->ready, collect, capture);
        return;
    }
    not_compared(launch, "the driver would not enqueue a marker");
    let_go(launch);
}
