/* Hands each command, and each thing that the host learns, to the checks that it concerns. */
#include "layer/commands/commands.h"

#include "common/options.h"
#include "layer/commands/bounds.h"
#include "layer/commands/doomed.h"
#include "layer/commands/loans.h"
#include "layer/commands/mappings.h"
#include "layer/commands/races.h"
#include "layer/commands/released.h"

static const struct range ALL_ADDRESSES = {0, UINT64_MAX};

static bool seeks_races(void) { return options()->checks & KIND_BIT(KIND_COMMAND_RACE); }
static bool follows_uses(void) { return seeks_races() || options()->checks & KIND_BIT(KIND_USE_AFTER_RELEASE); }

/* Takes over the reference to `command`, which may be NULL, and returns the ticket. */
static ticket place(const struct request *request, struct command *command, const struct transfer *map) {
    struct standing standing = order_add(request, command ? &command->ordered : NULL);
    races_check(command, &standing);
    if (command && map) mappings_open(map, command);
    if (command && !command->is_mapping) mappings_check(command);
    record_release(command);
    return standing.ticket;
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
    struct use use;
    if (!use_of_side(transfer, &transfer->target, &use) || use.memory) return false;
    *addresses = use.hull;
    return true;
}

cl_int commands_admit_transfer(const struct transfer *transfer) {
    doomed_review(&(struct request){transfer->queue_handle, transfer->wait_count, .wait_list = transfer->wait_list});
    if (released_in_transfer(transfer)) {
        bool has_handle = transfer->source.handle || transfer->target.handle || transfer->handles;
        return has_handle ? CL_INVALID_MEM_OBJECT : CL_INVALID_VALUE;
    }
    struct range addresses;
    if (changes_host(transfer, &addresses)) loans_recall(addresses);
    return bounds_check(transfer);
}

static struct command *command_for(const struct transfer *transfer) {
    struct use mapped;
    if (!follows_uses()) return NULL;
    if (!is_unmap(transfer)) return command_of_transfer(transfer);
    return mappings_close(transfer, &mapped) ? command_of_unmap(transfer, &mapped) : NULL;
}

static void lend_host_memory(const struct transfer *transfer, ticket command) {
    struct range addresses;
    struct use source;
    if (!is_unmap(transfer) && changes_host(transfer, &addresses)) loans_expect_changes(addresses, command);
    if (use_of_side(transfer, &transfer->source, &source) && !source.memory) loans_watch(transfer, &source, command);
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
                              .event = transfer->event};
    bool is_map = transfer->mapped && !is_unmap(transfer);
    ticket command = place(&request, command_for(transfer), is_map ? transfer : NULL);
    if (transfer->blocking) commands_see_status(command, CL_COMPLETE);
    else if (seeks_races()) lend_host_memory(transfer, command);
}

cl_int commands_admit_launch(struct launch *launch) {
    struct request request = launch_request(launch);
    doomed_review(&request);
    return released_in_launch(launch) ? CL_INVALID_MEM_OBJECT : CL_SUCCESS;
}

/* Through SVM with atomics, a running kernel can signal the host or another kernel. */
static bool may_signal(const struct launch *launch) {
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++) {
        const struct memory *memory = launch->args[i].memory;
        if (memory && memory->kind == MEMORY_SVM && memory->flags & CL_MEM_SVM_ATOMICS) return true;
    }
    return false;
}

void commands_add_launch(struct launch *launch, const struct request *request) {
    bool signals = may_signal(launch);
    if (signals) commands_forget_all();
    launch->ticket = place(request, follows_uses() && !signals ? command_of_launch(launch) : NULL, NULL);
}

ticket commands_add_request(const struct request *request) { return order_add(request, NULL).ticket; }

void commands_add_host_function(const struct request *request) {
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
}

void commands_open_gate(cl_event event, cl_int status) {
    struct event *record = event_find(event);
    if (record && record->open && status <= CL_COMPLETE) {
        /* An error ends the commands that wait, without their running. */
        if (status < CL_COMPLETE) commands_forget_all();
        order_open_gate(record->ticket, status < CL_COMPLETE);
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
