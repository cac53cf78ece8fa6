#include "layer/commands/command.h"

#include "common/options.h"
#include "layer/process/reasons.h"
#include "layer/twin/twin.h"
#include "report/report.h"

static void destroy_command(void *record) {
    struct command *command = record;
    for (size_t i = 0; i < command->use_count; i++) {
        ranges_clear(&command->uses[i].bytes);
        record_release(command->uses[i].memory);
    }
    for (cl_uint i = 0; command->launch.args && i < command->launch.kernel->arg_count; i++)
        record_release(command->launch.args[i].memory);
    free(command->launch.args);
    record_release(command->launch.touches);
    record_release(command->launch.kernel);
    record_release(command->launch.queue);
}

static uint64_t liken(uint64_t likeness, uint64_t trait) {
    uint64_t mixed = (likeness ^ trait) * 0x9e3779b97f4a7c15U;
    return mixed ^ mixed >> 29;
}

static uint64_t likeness_of_callers(const struct callers *callers) {
    uint64_t likeness = liken(0, (uintptr_t)callers->python);
    for (size_t i = 0; i < CALLER_DEPTH && callers->at[i]; i++) likeness = liken(likeness, (uintptr_t)callers->at[i]);
    return likeness;
}

static void report_lost(const char *name) {
    if (options()->checks & KIND_BIT(KIND_COMMAND_RACE))
        report_unchecked(name, KIND_BIT(KIND_COMMAND_RACE), REASON_NO_MEMORY);
}

static struct command *command_new(const char *call, const struct callers *callers, uint64_t likeness,
                                   size_t most_uses) {
    struct command *command = record_new(sizeof *command + most_uses * sizeof(struct use), destroy_command);
    if (!command && call) report_lost(call);
    if (!command) return NULL;
    command->call = call;
    command->launch.callers = *callers;
    command->ordered.likeness = likeness;
    lock_init(&command->listing, LOCK_LISTING);
    return command;
}

static void add_use(struct command *command, const struct use *use) {
    struct usage *usage = &command->ordered.usage;
    uint64_t bit = use->memory ? (uint64_t)1 << use_space(use) % 64 : 0;
    usage->used_spaces |= bit;
    if (use->writes) usage->written_spaces |= bit;
    if (!use->memory) hull_widen(&usage->host_used, use->hull);
    if (!use->memory && use->writes) hull_widen(&usage->host_written, use->hull);
    record_retain(use->memory);
    command->uses[command->use_count++] = *use;
}

struct command *command_place(struct command *command, const struct request *request, struct standing *standing) {
    if (command && !command->use_count) {
        record_release(command);
        command = NULL;
    }
    *standing = order_add(request, command ? &command->ordered : NULL);
    return command;
}

static uint64_t liken_use(uint64_t likeness, const struct use *use) {
    return liken(liken(liken(likeness, use_space(use) << 1 | use->writes), use->hull.begin), use->hull.end);
}

struct sketch {
    const struct transfer *transfer;
    size_t use_count;
    const struct use *uses[2];
};

static bool is_same_transfer(const void *record, const void *data) {
    const struct command *command = record;
    const struct sketch *sketch = data;
    bool is_same = command->call == sketch->transfer->call && !command->is_mapping &&
                   command->use_count == sketch->use_count &&
                   command->is_buffered == transfer_is_buffered(sketch->transfer) &&
                   !memcmp(&command->launch.callers, &sketch->transfer->callers, sizeof(struct callers));
    for (size_t i = 0; is_same && i < sketch->use_count; i++) {
        const struct use *a = &command->uses[i], *b = sketch->uses[i];
        is_same = a->memory == b->memory && a->writes == b->writes && !memcmp(&a->block, &b->block, sizeof a->block);
    }
    return is_same;
}

struct command *command_place_transfer(const struct transfer *transfer, const struct request *request,
                                       struct standing *standing) {
    struct sketch sketch = {.transfer = transfer};
    const struct use *source = side_use(&transfer->source), *target = side_use(&transfer->target);
    /* The host needs no map for these, so a map says nothing of when it uses them. */
    if (target && transfer->mapped && (!target->memory || target->memory->fine_grained)) target = NULL;
    if (source && use_fits(source)) sketch.uses[sketch.use_count++] = source;
    if (target && use_fits(target)) sketch.uses[sketch.use_count++] = target;
    uint64_t likeness = likeness_of_callers(&transfer->callers);
    for (size_t i = 0; i < sketch.use_count; i++) likeness = liken_use(likeness, sketch.uses[i]);

    bool may_repeat = !transfer->mapped && (!transfer->blocking || request->is_buffered);
    struct command *command = may_repeat ? order_repeat(request, likeness, is_same_transfer, &sketch, standing) : NULL;
    if (command) return command;
    command = command_new(transfer->call, &transfer->callers, likeness, sketch.use_count);
    if (command) command->is_mapping = transfer->mapped != NULL;
    if (command) command->is_buffered = transfer_is_buffered(transfer);
    for (size_t i = 0; command && i < sketch.use_count; i++) add_use(command, sketch.uses[i]);
    return command_place(command, request, standing);
}

struct command *command_of_unmap(const struct transfer *transfer, const struct use *map) {
    struct command *command =
        command_new(transfer->call, &transfer->callers, liken_use(likeness_of_callers(&transfer->callers), map), 1);
    if (!command) return NULL;
    command->is_mapping = true;
    add_use(command, map);
    return command;
}

/* `parameter` is NULL for a kernel with no source. */
static void add_argument(struct command *command, int arg, const struct twin_parameter *parameter) {
    struct memory *memory = command->launch.args[arg].memory;
    if (!memory || memory->kind == MEMORY_PIPE || (parameter && parameter->space == SPACE_NONE)) return;
    struct use use = {.memory = memory, .arg = arg, .name = parameter ? parameter->name : NULL, .is_vague = true};
    use.hull = (struct range){use_origin(&use), use_origin(&use) + memory->size};
    if (!parameter || parameter->read) add_use(command, &use);
    use.writes = true;
    if (parameter ? parameter->written : !(memory->flags & CL_MEM_READ_ONLY)) add_use(command, &use);
}

/* One block, with the values. To share the launch's own would make the next clSetKernelArg copy each of them. */
static struct arg *copy_args(const struct launch *launch) {
    size_t count = launch->kernel->arg_count, size = count * sizeof(struct arg);
    for (size_t i = 0; i < count; i++) size += launch->args[i].value ? launch->args[i].size : 0;
    struct arg *args = malloc(size);
    if (!args) return NULL;
    char *values = (char *)(args + count);
    for (size_t i = 0; i < count; i++) {
        args[i] = launch->args[i];
        record_retain(args[i].memory);
        if (!args[i].value) continue;
        args[i].value = memcpy(values, args[i].value, args[i].size);
        values += args[i].size;
    }
    return args;
}

static uint64_t likeness_of_launch(const struct launch *launch) {
    uint64_t likeness = liken(likeness_of_callers(&launch->callers), (uintptr_t)launch->kernel);
    for (size_t i = 0; i < 3; i++) likeness = liken(likeness, launch->offset[i] << 32 ^ launch->global_size[i]);
    for (const struct arg *arg = launch->args; arg < launch->args + launch->kernel->arg_count; arg++) {
        uint64_t value = (uintptr_t)arg->pointer;
        if (arg->memory) value = liken(value, arg->memory->serial);
        else if (arg->value) memcpy(&value, arg->value, arg->size < sizeof value ? arg->size : sizeof value);
        likeness = liken(likeness, value);
    }
    return likeness;
}

/* What a twin notes is of one launch alone. */
static bool is_same_launch(const void *record, const void *data) {
    const struct launch *earlier = &((const struct command *)record)->launch, *launch = data;
    bool is_same = earlier->kernel == launch->kernel && !earlier->touches && !launch->touches &&
                   earlier->dimensions == launch->dimensions &&
                   launch_has_sizes(launch, earlier->offset, earlier->global_size, earlier->local_size) &&
                   !memcmp(&earlier->callers, &launch->callers, sizeof launch->callers);
    for (cl_uint i = 0; is_same && i < launch->kernel->arg_count; i++)
        is_same = arg_equals(&earlier->args[i], &launch->args[i]);
    return is_same;
}

static struct command *command_of_launch(struct launch *launch, uint64_t likeness) {
    const struct twin_description *description = twin_describe(launch);
    const struct twin_parameter *parameters = description ? description->parameters : NULL;
    size_t most_uses = 0;
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++)
        if (launch->args[i].memory) most_uses += parameters ? (size_t)parameters[i].read + parameters[i].written : 2;
    if (!most_uses) return NULL;
    struct command *command = command_new(NULL, &launch->callers, likeness, most_uses);
    if (!command) {
        report_lost(launch->kernel->name);
        return NULL;
    }
    struct launch *copy = &command->launch;
    copy->queue = record_retain(launch->queue);
    copy->kernel = record_retain(launch->kernel);
    copy->args = copy_args(launch);
    if (!copy->args) report_lost(launch->kernel->name);
    copy->touches = record_retain(launch->touches);
    copy->dimensions = launch->dimensions;
    copy->wants_footprints = true;
    memcpy(copy->offset, launch->offset, sizeof launch->offset);
    memcpy(copy->global_size, launch->global_size, sizeof launch->global_size);
    memcpy(copy->local_size, launch->local_size, sizeof launch->local_size);
    for (cl_uint i = 0; copy->args && i < launch->kernel->arg_count; i++)
        add_argument(command, (int)i, parameters ? &parameters[i] : NULL);
    return command;
}

struct command *command_place_launch(struct launch *launch, const struct request *request, struct standing *standing) {
    uint64_t likeness = likeness_of_launch(launch);
    struct command *command = order_repeat(request, likeness, is_same_launch, launch, standing);
    return command ? command : command_place(command_of_launch(launch, likeness), request, standing);
}

static void take_footprint(struct use *use, struct footprint *footprint) {
    struct ranges *found = use->writes ? &footprint->written : &footprint->read;
    use->is_vague = !(use->writes ? footprint->writes_nothing_else : footprint->reads_nothing_else);
    use->bytes = *found;
    *found = (struct ranges){0};
}

void command_list_bytes(struct command *command) {
    if (command->is_listed) return;
    const struct kernel *kernel = command->launch.kernel;
    struct footprint *footprints = kernel ? calloc(kernel->arg_count, sizeof *footprints) : NULL;
    if (footprints) twin_find_footprints(&command->launch, footprints);
    lock_take(&command->listing);
    for (struct use *use = command->uses; !command->is_listed && use < command->uses + command->use_count; use++) {
        if (footprints) take_footprint(use, &footprints[use->arg]);
        else if (!kernel) use_list_block(use);
    }
    command->is_listed = true;
    lock_drop(&command->listing);
    for (cl_uint i = 0; footprints && i < kernel->arg_count; i++) {
        ranges_clear(&footprints[i].read);
        ranges_clear(&footprints[i].written);
    }
    free(footprints);
}

void command_admit_doubt(struct command *command, const struct use *use) {
    if (!use->is_vague || !(options()->checks & KIND_BIT(KIND_COMMAND_RACE))) return;
    if (atomic_exchange(&command->has_admitted_doubt, true)) return;
    twin_note_doubt(&command->launch);
    report_unchecked(command->launch.kernel->name, KIND_BIT(KIND_COMMAND_RACE),
                     "it shares memory with a mapping or with a command that nothing orders it with, and not all the "
                     "bytes that it touches are known");
}

void command_describe(const struct command *command, bool writes, struct finding *finding, struct access *side) {
    const struct kernel *kernel = command->launch.kernel;
    side->operation = writes ? OPERATION_WRITE : OPERATION_READ;
    side->call = command->call;
    side->kernel = kernel ? kernel->name : NULL;
    side->host = callers_place(&command->launch.callers);
    if (side != &finding->access) return;
    finding->called_from = side->host;
    if (kernel) launch_describe(&command->launch, finding);
}

bool command_may_clash(const struct use *use, const struct command *earlier, const struct use *its_use) {
    return use_may_clash(use, its_use) && (!earlier->is_buffered || its_use->writes);
}

void command_report_race(struct command *const commands[2], const struct use *const uses[2], struct range bytes,
                         enum misuse misuse) {
    struct finding finding = {.kind = KIND_COMMAND_RACE, .misuse = commands[1]->is_buffered ? MISUSE_BUFFERED : misuse};
    command_describe(commands[0], uses[0]->writes, &finding, &finding.access);
    command_describe(commands[1], uses[1]->writes, &finding, &finding.other);
    use_describe(uses[0], bytes, &finding);
    if (commands[0]->launch.kernel)
        finding.subject.arg = kernel_own_argument(commands[0]->launch.kernel, finding.subject.arg);
    report_finding(&finding);
}
