/* What get_global_id and its kin return in this launch. */
#include "layer/proof/interpreter.h"

static struct affine up_to(struct interpreter *interpreter, int64_t least, int64_t most, enum role role, bool varies) {
    return affine_fresh(interpreter->work, (struct span){least, most}, role, varies);
}

static void start_ungrouped(struct interpreter *interpreter, int dimension, int64_t size) {
    struct trace *trace = interpreter->trace;
    trace->local_ids[dimension] = up_to(interpreter, 0, size - 1, ROLE_LOCAL_ID, true);
    trace->group_ids[dimension] = affine_constant(0);
    interpreter->queries[QUERY_GLOBAL_ID][dimension] = trace->local_ids[dimension];
    interpreter->queries[QUERY_LOCAL_ID][dimension] = up_to(interpreter, 0, size - 1, ROLE_UNKNOWN, true);
    interpreter->queries[QUERY_GROUP_ID][dimension] = up_to(interpreter, 0, size - 1, ROLE_UNKNOWN, false);
    interpreter->queries[QUERY_LOCAL_SIZE][dimension] = up_to(interpreter, 1, size, ROLE_UNKNOWN, false);
    interpreter->queries[QUERY_GROUP_COUNT][dimension] = up_to(interpreter, 1, size, ROLE_UNKNOWN, false);
    interpreter->queries[QUERY_ENQUEUED_LOCAL_SIZE][dimension] = affine_top();
}

static void start_grouped(struct interpreter *interpreter, int dimension, int64_t size, int64_t group_size) {
    struct trace *trace = interpreter->trace;
    int64_t groups = ceiling_divide(size, group_size), last_size = size - (groups - 1) * group_size;
    int64_t largest = lesser(size, group_size);
    struct affine local = trace->local_ids[dimension] = up_to(interpreter, 0, largest - 1, ROLE_LOCAL_ID, true);
    struct affine group = trace->group_ids[dimension] = up_to(interpreter, 0, groups - 1, ROLE_GROUP_ID, false);
    struct affine global = affine_add(interpreter->work, local, group_size, group);
    interpreter->queries[QUERY_GLOBAL_ID][dimension] = global;
    interpreter->queries[QUERY_LOCAL_ID][dimension] = local;
    interpreter->queries[QUERY_GROUP_ID][dimension] = group;
    interpreter->queries[QUERY_LOCAL_SIZE][dimension] = up_to(interpreter, last_size, largest, ROLE_UNKNOWN, false);
    interpreter->queries[QUERY_GROUP_COUNT][dimension] = affine_constant(groups);
    interpreter->queries[QUERY_ENQUEUED_LOCAL_SIZE][dimension] = affine_constant(group_size);
    if (last_size == largest) return;
    /* This parts no group: the work-items that fail it do not exist. */
    struct path exists = {.kind = FACT_CONDITION,
                          .affine = affine_add(interpreter->work, affine_constant(size - 1), -1, global)};
    interpreter->now.path = path_extend(interpreter->work, interpreter->now.path, exists);
}

void queries_start(struct interpreter *interpreter) {
    const struct proof_launch *launch = interpreter->trace->launch;
    for (int dimension = 0; dimension < 3; dimension++) {
        uint64_t size = launch->global_size[dimension], offset = launch->offset[dimension];
        if (!size || (size | offset | launch->local_size[dimension]) >= AFFINE_LIMIT / 4)
            work_abandon(interpreter->work);
        if (!launch->local_size[dimension]) start_ungrouped(interpreter, dimension, (int64_t)size);
        else start_grouped(interpreter, dimension, (int64_t)size, (int64_t)launch->local_size[dimension]);
        struct affine *global = &interpreter->queries[QUERY_GLOBAL_ID][dimension];
        *global = affine_plus(*global, (int64_t)offset);
        interpreter->queries[QUERY_GLOBAL_SIZE][dimension] = affine_constant((int64_t)size);
        interpreter->queries[QUERY_GLOBAL_OFFSET][dimension] = affine_constant((int64_t)offset);
    }
}

struct affine query_answer(struct interpreter *interpreter, enum query query, struct affine dimension) {
    if (query == QUERY_DIMENSIONS) return affine_constant(interpreter->trace->launch->dimensions);
    if (!affine_is_constant(dimension) || dimension.constant < 0 || dimension.constant > 2) return affine_top();
    return interpreter->queries[query][dimension.constant];
}
