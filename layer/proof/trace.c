#include "layer/proof/interpreter.h"

static struct interpreter interpreter_for(struct trace *trace) {
    trace->access_count = trace->passage_count = 0;
    trace->barriers_order = false;
    trace->sequels = NULL;
    return (struct interpreter){.trace = trace,
                                .work = &trace->work,
                                .steps = trace->kernel->steps,
                                .now.path = path_start(&trace->work),
                                .repeats = 1};
}

void trace_run(void *data) {
    struct trace *trace = data;
    const struct kernel_facts *kernel = trace->kernel;
    struct work *work = &trace->work;
    struct interpreter interpreter = interpreter_for(trace);
    if (kernel->traits.slice_root < 0) work_abandon(work);

    interpreter.guesses = work_take_zeroed(work, kernel->step_count * sizeof *interpreter.guesses);
    interpreter.now.variables = work_take(work, (size_t)kernel->traits.slice_variables * sizeof(struct value));
    interpreter.now.owns_variables = true;
    for (word i = 0; i < kernel->traits.slice_variables; i++) interpreter.now.variables[i] = value_unknown();
    for (int space = 0; space < FENCED_SPACES; space++)
        interpreter.now.phases[space] = work_take_zeroed(work, sizeof(struct phase));
    queries_start(&interpreter);
    evaluate(&interpreter, kernel->traits.slice_root);

    trace->barriers_order = trace->launch->local_size[0] != 0;
    for (size_t i = 0; i < trace->passage_count; i++)
        if (site_gathers_group(trace->passages[i].site)) trace->barriers_order &= trace->passages[i].is_proved;
}

void trace_assume_worst(void *data) {
    struct trace *trace = data;
    struct interpreter interpreter = interpreter_for(trace);
    for (size_t i = 0; i < trace->kernel->site_count; i++)
        if (!site_is_settled(&trace->kernel->sites[i])) note_unmodelled(&interpreter, (word)i);
}
