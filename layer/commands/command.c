#include "layer/commands/command.h"

#include "common/options.h"
#include "layer/twin/twin.h"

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

static void liken(struct command *command, uint64_t trait) {
    uint64_t mixed = (command->ordered.likeness ^ trait) * 0x9e3779b97f4a7c15U;
    command->ordered.likeness = mixed ^ mixed >> 29;
}

static struct command *command_new(const char *call, const struct callers *callers, size_t most_uses) {
    struct command *command = record_new(sizeof *command + most_uses * sizeof(struct use), destroy_command);
    if (!command) return NULL;
    command->call = call;
    command->callers = *callers;
    for (size_t i = 0; i < CALLER_DEPTH && callers->at[i]; i++) liken(command, (uintptr_t)callers->at[i]);
    liken(command, (uintptr_t)callers->python);
    lock_init(&command->listing, LOCK_LISTING);
    return command;
}

static void add_use(struct command *command, struct use use) {
    uint64_t bit = (uint64_t)1 << use_space(&use) % 64;
    command->ordered.used_spaces |= bit;
    if (use.writes) command->ordered.written_spaces |= bit;
    liken(command, use_space(&use) << 1 | use.writes);
    liken(command, use.hull.begin);
    liken(command, use.hull.end);
    record_retain(use.memory);
    command->uses[command->use_count++] = use;
}

static struct command *unless_idle(struct command *command) {
    if (command->use_count) return command;
    record_release(command);
    return NULL;
}

struct command *command_of_transfer(const struct transfer *transfer) {
    struct command *command = command_new(transfer->call, &transfer->callers, 2);
    if (!command) return NULL;
    command->is_mapping = transfer->mapped != NULL;
    command->is_buffered = transfer_is_buffered(transfer);
    struct use use;
    if (use_of_side(transfer, &transfer->source, &use) && use_fits(&use)) add_use(command, use);
    if (use_of_side(transfer, &transfer->target, &use) && use_fits(&use)) {
        /* The host needs no map for these, so a map says nothing of when it uses them. */
        bool is_shared = !use.memory || use.memory->fine_grained;
        if (!command->is_mapping || !is_shared) add_use(command, use);
    }
    return unless_idle(command);
}

struct command *command_of_unmap(const struct transfer *transfer, const struct use *map) {
    struct command *command = command_new(transfer->call, &transfer->callers, 1);
    if (!command) return NULL;
    command->is_mapping = true;
    add_use(command, *map);
    return command;
}

/* `parameter` is NULL for a kernel with no source. */
static void add_argument(struct command *command, int arg, const struct twin_parameter *parameter) {
    struct memory *memory = command->launch.args[arg].memory;
    if (!memory || memory->kind == MEMORY_PIPE || (parameter && parameter->space == SPACE_NONE)) return;
    struct use use = {.memory = memory, .arg = arg, .name = parameter ? parameter->name : NULL, .is_vague = true};
    use.hull = (struct range){use_origin(&use), use_origin(&use) + memory->size};
    if (!parameter || parameter->read) add_use(command, use);
    use.writes = true;
    if (parameter ? parameter->written : !(memory->flags & CL_MEM_READ_ONLY)) add_use(command, use);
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

static void liken_launch(struct command *command, const struct launch *launch) {
    liken(command, (uintptr_t)launch->kernel);
    for (size_t i = 0; i < 3; i++) liken(command, launch->offset[i] << 32 ^ launch->global_size[i]);
    for (const struct arg *arg = launch->args; arg < launch->args + launch->kernel->arg_count; arg++) {
        uint64_t value = (uintptr_t)arg->pointer;
        if (arg->value) memcpy(&value, arg->value, arg->size < sizeof value ? arg->size : sizeof value);
        liken(command, value);
    }
}

struct command *command_of_launch(struct launch *launch) {
    const struct twin_description *description = twin_describe(launch);
    size_t most_uses = 0;
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++) most_uses += launch->args[i].memory ? 2 : 0;
    struct command *command = most_uses ? command_new(NULL, &launch->callers, most_uses) : NULL;
    if (!command) return NULL;
    command->launch = (struct launch){.queue = record_retain(launch->queue),
                                      .kernel = record_retain(launch->kernel),
                                      .args = copy_args(launch),
                                      .touches = record_retain(launch->touches),
                                      .dimensions = launch->dimensions,
                                      .wants_footprints = true};
    memcpy(command->launch.offset, launch->offset, sizeof launch->offset);
    memcpy(command->launch.global_size, launch->global_size, sizeof launch->global_size);
    memcpy(command->launch.local_size, launch->local_size, sizeof launch->local_size);
    for (cl_uint i = 0; command->launch.args && i < launch->kernel->arg_count; i++)
        add_argument(command, (int)i, description ? &description->parameters[i] : NULL);
    liken_launch(command, launch);
    return unless_idle(command);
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
    side->host = callers_place(&command->callers);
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
