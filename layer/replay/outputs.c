#include "layer/replay/outputs.h"

#include "layer/commands/mappings.h"
#include "layer/guard/state.h"

static bool is_alone(const struct launch *launch) {
    bool is_shared = false;
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++)
        is_shared |=
            launch->args[i].memory && (mappings_any(launch->args[i].memory) || launch->args[i].memory->fine_grained);
    return !is_shared && guard_would_be_alone(launch->queue);
}

void outputs_take(struct capture *capture, struct launch *launch) {
    if (!capture->is_whole || !capture->source_count) return;
    struct chain chain = {launch->queue, NULL};
    chain_follow(&chain, launch_last_event(launch));
    bool is_read = chain.last != NULL;
    const struct file *input = capture->captured.files;
    for (size_t i = 0; is_read && i < capture->source_count; i++, input = input->next)
        is_read = capture_read(capture, &chain, &capture->sources[i],
                               file_add(&capture->outputs, input->name, NULL, input->size));
    if (!is_read) capture->is_whole = trouble_is(&capture->trouble, "its results could not be copied");
    capture->is_alone = is_alone(launch);
    if (!chain.last) return;
    launch_end_with(launch, chain.last);
    if (capture->ready) driver.clReleaseEvent(capture->ready);
    capture->ready = chain.last;
}

void outputs_leave_out_others(struct capture *capture, const struct file *original) {
    const struct file *input = capture->captured.files;
    for (struct file *output = capture->outputs; output && !capture->is_alone;
         output = output->next, input = input->next) {
        const struct file *result = original;
        while (result && strcmp(result->name, output->name) != 0) result = result->next;
        for (size_t i = 0; result && i < output->size; i++)
            if (result->bytes[i] == input->bytes[i]) output->bytes[i] = input->bytes[i];
    }
}
