/* Hands each command, and each thing that the host learns, to the checks that it concerns. */
#include "layer/commands/commands.h"

#include "common/options.h"
#include "layer/commands/backings.h"
#include "layer/commands/bounds.h"
#include "layer/commands/doomed.h"
#include "layer/commands/doubts.h"
#include "layer/commands/endless.h"
#include "layer/commands/loans.h"
#include "layer/commands/mappings.h"
#include "layer/commands/races.h"
#include "layer/commands/released.h"
#include "layer/watch/arrays.h"

static const struct range ALL_ADDRESSES = {0, UINT64_MAX};

static bool watches_host(void) { return options()->checks & KIND_BIT(KIND_HOST_RACE); }
static bool follows_uses(void) {
    return options()->checks &
           (KIND_BIT(KIND_COMMAND_RACE) | KIND_BIT(KIND_HOST_RACE) | KIND_BIT(KIND_USE_AFTER_RELEASE));
}

/* `transfer` is NULL for a launch. */
static void lend_host_memory(struct command *command, const struct transfer *transfer, cl_command_queue queue,
                             const struct standing *standing) {
    for (const struct use *use = command->uses; use < command->uses + command->use_count; use++) {
        struct range addresses = use->hull;
        if (transfer && transfer->mapped)
            addresses = (struct range){(uintptr_t)transfer->mapped, (uintptr_t)transfer->mapped + use->block.width};
        else if (use->memory && !backings_addresses(use, &addresses)) continue;
        loans_add(command, use, addresses, queue, standing);
    }
}

/* Follows its placing. `command` may be NULL. */
static void compare(struct command *command, struct standing *standing, const struct transfer *map) {
    if (standing->rivals || standing->has_lost_rival) races_check(command, standing);
    if (command && map) mappings_open(map, command);
    if (command && !command->is_mapping) mappings_check(command);
}

static bool is_unmap(const struct transfer *transfer) {
    return transfer->type == CL_COMMAND_UNMAP_MEM_OBJECT || transfer->type == CL_COMMAND_SVM_UNMAP;
}

/* Sets the addresses at which the driver may change the host's memory. */
static bool changes_host(const struct transfer *transfer, struct range *addresses) {
    const struct memory *memory = transfer->target.memory;
    uint64_t mapped = (uintptr_t)transfer->mapped;
    if (mapped && memory) {
        *addresses = (struct range){mapped, mapped + memory->size};
        return true;
    }
    const struct use *use = side_use(&transfer->target);
    if (!use || use->memory) return false;
    *addresses = use->hull;
    return true;
}

/* A call that overruns its buffer too is the driver's to refuse, and another finding. */
static bool overruns_host(const struct transfer *transfer, const struct side *side, const struct side *other) {
    const struct use *use = side_use(side), *opposite = side_use(other);
    if (side->handle || transfer->mapped || !use || use->memory || !use_fits(use)) return false;
    if (!use->writes) loans_recall(use->hull, false);
    if (opposite && !use_fits(opposite)) return false;
    return arrays_check(transfer->call, use->hull, use->writes) && use->writes;
}

static cl_int admit_host_memory(const struct transfer *transfer) {
    if (overruns_host(transfer, &transfer->source, &transfer->target) ||
        overruns_host(transfer, &transfer->target, &transfer->source))
        return CL_INVALID_VALUE;
    return backings_admit_transfer(transfer);
}

cl_int commands_admit_transfer(const struct transfer *transfer) {
    struct request request = {transfer->queue_handle, transfer->wait_count, .wait_list = transfer->wait_list};
    doomed_review(&request);
    if (released_in_transfer(transfer)) {
        bool has_handle = transfer->source.handle || transfer->target.handle || transfer->handles;
        return has_handle ? CL_INVALID_MEM_OBJECT : CL_INVALID_VALUE;
    }
    struct range addresses;
    if (changes_host(transfer, &addresses)) loans_recall(addresses, true);
    cl_int status = bounds_check(transfer);
    if (status == CL_SUCCESS && watches_host()) status = admit_host_memory(transfer);
    return status == CL_SUCCESS && transfer->blocking ? endless_admit_wait(transfer->call, &request) : status;
}

static struct command *place_transfer(const struct transfer *transfer, const struct request *request,
                                      struct standing *standing) {
    struct use mapped;
    if (follows_uses() && !is_unmap(transfer)) return command_place_transfer(transfer, request, standing);
    bool is_known = follows_uses() && mappings_close(transfer, &mapped);
    return command_place(is_known ? command_of_unmap(transfer, &mapped) : NULL, request, standing);
}

void commands_add_transfer(const struct transfer *transfer) {
    if (transfer->status != CL_SUCCESS) {
        bounds_check_images(transfer);
        if (transfer->status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) commands_forget_all();
        return;
    }
    struct request request = {.queue = transfer->queue_handle,
                              .wait_count = transfer->wait_count,
                              .wait_list = transfer->wait_list,
                              .event = transfer->event,
                              .is_buffered = transfer_is_buffered(transfer)};
    bool is_map = transfer->mapped && !is_unmap(transfer);
    struct standing standing;
    struct command *command = place_transfer(transfer, &request, &standing);
    compare(command, &standing, is_map ? transfer : NULL);
    ticket placed = standing.ticket;
    struct range addresses;
    if (transfer->blocking) {
        struct tickets ended = request.is_buffered ? order_before_write(placed) : order_up_to(placed, true);
        commands_see_ended(&ended);
    } else if (watches_host() && !is_unmap(transfer)) {
        if ((is_map || !command) && changes_host(transfer, &addresses)) loans_expect_changes(addresses, placed);
        if (command) lend_host_memory(command, transfer, request.queue, &standing);
    }
    record_release(command);
}

/* Some devices take any of the host's memory as SVM. */
static bool takes_host_pointer(const struct launch *launch) {
    for (const struct arg *arg = launch->args; arg < launch->args + launch->kernel->arg_count; arg++)
        if (arg->kind == ARG_POINTER && arg->pointer && (!arg->memory || arg->memory->released)) return true;
    return false;
}

cl_int commands_admit_launch(struct launch *launch) {
    struct request request = launch_request(launch);
    doomed_review(&request);
    if (released_in_launch(launch)) return CL_INVALID_MEM_OBJECT;
    if (takes_host_pointer(launch)) loans_recall(ALL_ADDRESSES, true);
    return backings_admit_launch(launch);
}

/* Through SVM with atomics, a running kernel can signal the host or another kernel. */
static bool may_signal(const struct launch *launch) {
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++) {
        const struct memory *memory = launch->args[i].memory;
        if (memory && memory->kind == MEMORY_SVM && memory->flags & CL_MEM_SVM_ATOMICS) return true;
    }
    return false;
}

struct command_key commands_add_launch(struct launch *launch, const struct request *request) {
    bool signals = may_signal(launch);
    if (signals) commands_forget_all();
    struct standing standing;
    struct command *command = follows_uses() && !signals ? command_place_launch(launch, request, &standing)
                                                         : command_place(NULL, request, &standing);
    compare(command, &standing, NULL);
    atomic_store_explicit(&launch->ticket, standing.ticket, memory_order_release);
    if (watches_host() && takes_host_pointer(launch)) loans_expect_changes(ALL_ADDRESSES, launch->ticket);
    if (watches_host() && command) lend_host_memory(command, NULL, request->queue, &standing);
    struct command_key key = {0};
    if (command) key = (struct command_key){command->ordered.likeness, command->ordered.first_ticket};
    record_release(command);
    return key;
}

static bool has_first_ticket(const void *command, const void *first) {
    return ((const struct ordered *)command)->first_ticket == *(const ticket *)first;
}

bool commands_repeat_launch(struct command_key key, const struct request *request) {
    struct standing standing;
    struct command *command = order_repeat(request, key.likeness, has_first_ticket, &key.first_ticket, &standing);
    if (!command) return false;
    compare(command, &standing, NULL);
    record_release(command);
    return true;
}

ticket commands_add_request(const struct request *request) { return order_add(request, NULL).ticket; }

void commands_add_host_function(const struct request *request) {
    backings_distrust();
    loans_expect_changes(ALL_ADDRESSES, order_add(request, NULL).ticket);
}

void commands_see_status(ticket command, cl_int status) {
    if (status > CL_RUNNING) return;
    struct tickets ended = order_up_to(command, status <= CL_COMPLETE);
    commands_see_ended(&ended);
}

void commands_see_ended(const struct tickets *commands) {
    order_end(commands);
    loans_settle();
    doubts_review();
}

void commands_open_gate(cl_event event, cl_int status) {
    struct event *record = event_find(event);
    if (record && record->open && status <= CL_COMPLETE) {
        /* An error ends the commands that wait, without their running. */
        if (status < CL_COMPLETE) commands_forget_all();
        order_open_gate(record->ticket, status < CL_COMPLETE);
        loans_follow_gate();
        endless_note_opening();
        doomed_review(NULL);
        races_review();
    }
    record_release(record);
}

void commands_forget_all(void) {
    order_forget(NULL);
    races_forget();
    loans_forget();
}

void commands_forget_queue(const struct queue *queue) {
    order_forget(queue);
    races_forget();
    loans_forget();
}
