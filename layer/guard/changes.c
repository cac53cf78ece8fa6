#include "layer/guard/changes.h"

#include <sys/param.h>

/* The first of the span's arguments that holds the byte of the root. */
static int argument_at(const struct launch *launch, const struct spans *spans, const struct span *span, size_t byte) {
    int index = 0;
    while (spans->of_arg[index] != span - spans->at ||
           byte - launch->args[index].memory->origin >= launch->args[index].memory->size)
        index++;
    return index;
}

static enum cause cause_of(int64_t end, size_t size) {
    if (end == 2 * (int64_t)size) return CAUSE_HALF_SIZE;
    return 3 * end == 4 * (int64_t)size ? CAUSE_THREE_QUARTERS : CAUSE_NONE;
}

void changes_report(struct launch *launch, const struct spans *spans, const struct copy *copy,
                    const struct mark marks[ZONES]) {
    const struct span *span = copy->span;
    const int64_t starts[ZONES] = {[ZONE_BEFORE] = -(int64_t)copy->lead, [ZONE_AFTER] = (int64_t)span->size};
    for (enum zone zone = 0; zone < ZONES; zone++) {
        if (!marks[zone].end) continue;
        int64_t lowest = starts[zone] + MARK_LIMIT - marks[zone].to_limit, end = starts[zone] + marks[zone].end;
        size_t nearest = MIN((size_t)MAX(lowest, 0), span->size - 1);
        int index = argument_at(launch, spans, span, span->begin + nearest);
        const struct memory *memory = launch->args[index].memory;
        int64_t start_in_span = (int64_t)(memory->origin - span->begin);
        bool is_exact = marks[zone].end < MARK_LIMIT;
        struct finding finding = {
            .kind = zone == ZONE_INSIDE ? KIND_ACCESS_FLAGS : KIND_OUT_OF_BOUNDS,
            .by_guard_bands = true,
            .has_subject = true,
            .subject = {.arg = index, .has_size = true, .size = memory->size, .is_sub_buffer = memory->parent != NULL},
            .has_offset = is_exact,
            .offset = lowest - start_in_span,
            .has_span = is_exact,
            .span = {lowest - start_in_span, end - start_in_span},
            .access = {.operation = OPERATION_WRITE, .space = SPACE_GLOBAL, .size = is_exact ? end - lowest : 0},
            .cause = zone == ZONE_AFTER ? cause_of(end - start_in_span, memory->size) : CAUSE_NONE};
        launch_report(launch, &finding);
    }
}
