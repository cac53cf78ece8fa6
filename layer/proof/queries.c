/* What get_global_id and its kin return in this launch. */
#include "layer/proof/machine.h"

static struct form up_to(struct machine *machine, int64_t least, int64_t most, enum role role, bool varies) {
    return form_fresh(machine->work, (struct span){least, most}, role, varies);
}

static void start_ungrouped(struct machine *machine, int dimension, int64_t size) {
    struct trace *trace = machine->trace;
    trace->local_ids[dimension] = up_to(machine, 0, size - 1, ROLE_LOCAL_ID, true);
    trace->group_ids[dimension] = form_constant(0);
    machine->queries[QUERY_GLOBAL_ID][dimension] = trace->local_ids[dimension];
    machine->queries[QUERY_LOCAL_ID][dimension] = up_to(machine, 0, size - 1, ROLE_UNKNOWN, true);
    machine->queries[QUERY_GROUP_ID][dimension] = up_to(machine, 0, size - 1, ROLE_UNKNOWN, false);
    machine->queries[QUERY_LOCAL_SIZE][dimension] = up_to(machine, 1, size, ROLE_UNKNOWN, false);
    machine->queries[QUERY_GROUP_COUNT][dimension] = up_to(machine, 1, size, ROLE_UNKNOWN, false);
    machine->queries[QUERY_ENQUEUED_LOCAL_SIZE][dimension] = form_wild();
}

static void start_grouped(struct machine *machine, int dimension, int64_t size, int64_t group_size) {
    struct trace *trace = machine->trace;
    int64_t groups = ceiling_divide(size, group_size), last_size = size - (groups - 1) * group_size;
    int64_t largest = lesser(size, group_size);
    struct form local = trace->local_ids[dimension] = up_to(machine, 0, largest - 1, ROLE_LOCAL_ID, true);
    struct form group = trace->group_ids[dimension] = up_to(machine, 0, groups - 1, ROLE_GROUP_ID, false);
    struct form global = form_add(machine->work, local, group_size, group);
    machine->queries[QUERY_GLOBAL_ID][dimension] = global;
    machine->queries[QUERY_LOCAL_ID][dimension] = local;
    machine->queries[QUERY_GROUP_ID][dimension] = group;
    machine->queries[QUERY_LOCAL_SIZE][dimension] = up_to(machine, last_size, largest, ROLE_UNKNOWN, false);
    machine->queries[QUERY_GROUP_COUNT][dimension] = form_constant(groups);
    machine->queries[QUERY_ENQUEUED_LOCAL_SIZE][dimension] = form_constant(group_size);
    if (last_size == largest) return;
    /* This parts no group: the work-items that fail it do not exist. */
    struct path exists = {.kind = FACT_CONDITION, .form = form_add(machine->work, form_constant(size - 1), -1, global)};
    machine->now.path = path_extend(machine->work, machine->now.path, exists);
}

void queries_start(struct machine *machine) {
    const struct proof_launch *launch = machine->trace->launch;
    for (int dimension = 0; dimension < 3; dimension++) {
        uint64_t size = launch->global_size[dimension], offset = launch->offset[dimension];
        if (!size || (size | offset | launch->local_size[dimension]) >= FORM_LIMIT / 4) work_abandon(machine->work);
        if (!launch->local_size[dimension]) start_ungrouped(machine, dimension, (int64_t)size);
        else start_grouped(machine, dimension, (int64_t)size, (int64_t)launch->local_size[dimension]);
        struct form *global = &machine->queries[QUERY_GLOBAL_ID][dimension];
        *global = form_plus(*global, (int64_t)offset);
        machine->queries[QUERY_GLOBAL_SIZE][dimension] = form_constant((int64_t)size);
        machine->queries[QUERY_GLOBAL_OFFSET][dimension] = form_constant((int64_t)offset);
    }
}

struct form query_answer(struct machine *machine, enum query query, struct form dimension) {
    if (query == QUERY_DIMENSIONS) return form_constant(machine->trace->launch->dimensions);
    if (!form_is_constant(dimension) || dimension.constant < 0 || dimension.constant > 2) return form_wild();
    return machine->queries[query][dimension.constant];
}
