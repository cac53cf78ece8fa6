/* Records the clCommand functions, and plays them back. Version 0.9.5 of the extension gave each of them a list of
 * properties, so they are taken as rows of words, whose meaning the table below gives for both forms. */
#include "layer/calls/calls.h"
#include "layer/calls/command_buffers/command_buffer.h"
#include "layer/objects/settings.h"
#include "layer/process/reasons.h"

#include <utlist.h>

enum command_type {
    BARRIER,
    KERNEL,
    COPY,
    COPY_RECTANGLE,
    COPY_TO_IMAGE,
    COPY_IMAGE,
    COPY_FROM_IMAGE,
    FILL,
    FILL_IMAGE,
    COPY_SVM,
    FILL_SVM
};

/* A letter for each operand: w a plain word, m a memory object, t three sizes, p a pattern whose size comes next, c a
 * colour, k a kernel, d the dimensions, s that many sizes or NULL. */
struct command_form {
    const char *name, *operands;
    enum command_type type;
};

static const struct command_form forms[] = {{"clCommandBarrierWithWaitListKHR", "", BARRIER},
                                            {"clCommandNDRangeKernelKHR", "kdsss", KERNEL},
                                            {"clCommandCopyBufferKHR", "mmwww", COPY},
                                            {"clCommandCopyBufferRectKHR", "mmtttwwww", COPY_RECTANGLE},
                                            {"clCommandCopyBufferToImageKHR", "mmwtt", COPY_TO_IMAGE},
                                            {"clCommandCopyImageKHR", "mmttt", COPY_IMAGE},
                                            {"clCommandCopyImageToBufferKHR", "mmttw", COPY_FROM_IMAGE},
                                            {"clCommandFillBufferKHR", "mpwww", FILL},
                                            {"clCommandFillImageKHR", "mctt", FILL_IMAGE},
                                            {"clCommandSVMMemcpyKHR", "www", COPY_SVM},
                                            {"clCommandSVMMemFillKHR", "wpww", FILL_SVM}};

/* A kernel's operands, and the words that follow the operands of any command. */
enum { AT_DIMENSIONS = 1, AT_OFFSET };
enum { AFTER_POINT_COUNT, AFTER_POINTS, AFTER_OWN_POINT, AFTER_MUTABLE_HANDLE };

cl_int recorded_command_enqueue(const struct recorded_command *command, cl_command_queue queue, cl_uint wait_count,
                                const cl_event *wait_list, cl_event *event) {
    const union operand *at = command->operands;
    switch (command->form->type) {
    case KERNEL:
        return wrap_clEnqueueNDRangeKernel(queue, command->kernel, (cl_uint)at[1].size, at[2].pointer, at[3].pointer,
                                           at[4].pointer, wait_count, wait_list, event);
    case COPY:
        return wrap_clEnqueueCopyBuffer(queue, at[0].pointer, at[1].pointer, at[2].size, at[3].size, at[4].size,
                                        wait_count, wait_list, event);
    case COPY_RECTANGLE:
        return wrap_clEnqueueCopyBufferRect(queue, at[0].pointer, at[1].pointer, at[2].pointer, at[3].pointer,
                                            at[4].pointer, at[5].size, at[6].size, at[7].size, at[8].size, wait_count,
                                            wait_list, event);
    case COPY_TO_IMAGE:
        return wrap_clEnqueueCopyBufferToImage(queue, at[0].pointer, at[1].pointer, at[2].size, at[3].pointer,
                                               at[4].pointer, wait_count, wait_list, event);
    case COPY_IMAGE:
        return wrap_clEnqueueCopyImage(queue, at[0].pointer, at[1].pointer, at[2].pointer, at[3].pointer, at[4].pointer,
                                       wait_count, wait_list, event);
    case COPY_FROM_IMAGE:
        return wrap_clEnqueueCopyImageToBuffer(queue, at[0].pointer, at[1].pointer, at[2].pointer, at[3].pointer,
                                               at[4].size, wait_count, wait_list, event);
    case FILL:
        return wrap_clEnqueueFillBuffer(queue, at[0].pointer, at[1].pointer, at[2].size, at[3].size, at[4].size,
                                        wait_count, wait_list, event);
    case FILL_IMAGE:
        return wrap_clEnqueueFillImage(queue, at[0].pointer, at[1].pointer, at[2].pointer, at[3].pointer, wait_count,
                                       wait_list, event);
    case COPY_SVM:
        return wrap_clEnqueueSVMMemcpy(queue, CL_FALSE, at[0].pointer, at[1].pointer, at[2].size, wait_count, wait_list,
                                       event);
    case FILL_SVM:
        return wrap_clEnqueueSVMMemFill(queue, at[0].pointer, at[1].pointer, at[2].size, at[3].size, wait_count,
                                        wait_list, event);
    default: return CL_INVALID_OPERATION;
    }
}

bool recorded_command_is_launch(const struct recorded_command *command) { return command->form->type == KERNEL; }

bool recorded_command_is_barrier(const struct recorded_command *command) { return command->form->type == BARRIER; }

void recorded_command_free(struct recorded_command *command) {
    if (command->kernel) wrap_clReleaseKernel(command->kernel);
    for (size_t i = 0; i < command->kept_count; i++) wrap_clReleaseMemObject(command->kept[i]);
    free(command->awaited);
    free(command->kept);
    free(command->pattern);
    free(command);
}

/* Not every driver's command buffer holds the objects that it uses. */
static bool keep(struct recorded_command *command, cl_mem handle) {
    for (size_t i = 0; i < command->kept_count; i++)
        if (command->kept[i] == handle) return true;
    cl_mem *kept = reallocarray(command->kept, command->kept_count + 1, sizeof(cl_mem));
    if (!kept) return false;
    command->kept = kept;
    if (wrap_clRetainMemObject(handle) != CL_SUCCESS) return false;
    kept[command->kept_count++] = handle;
    return true;
}

static bool keep_arguments(struct recorded_command *command) {
    struct kernel *kernel = kernel_find(command->kernel);
    if (!kernel) return false;
    const char *lost = NULL;
    struct arguments *arguments = settings_take(kernel->settings, &lost);
    bool kept = true;
    for (cl_uint i = 0; kept && i < arguments->count; i++) {
        const struct memory *memory = arguments->at[i].memory;
        if (memory && memory->handle && !memory->released) kept = keep(command, memory->handle);
    }
    record_release(arguments);
    record_release(kernel);
    return kept;
}

static bool copy_pattern(struct recorded_command *command, union operand *operand, size_t size) {
    command->pattern = calloc(1, size + sizeof(cl_uint4));
    if (command->pattern) operand->pointer = memcpy(command->pattern, operand->pointer, size);
    return command->pattern != NULL;
}

static size_t colour_size(cl_mem image) {
    cl_image_format format = {0};
    driver.clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof format, &format, NULL);
    return format.image_channel_order == CL_DEPTH ? sizeof(cl_float) : sizeof(cl_uint4);
}

/* Makes the command own all that its operands point to. */
static bool take_operands(struct recorded_command *command, void *const *words) {
    const char *letters = command->form->operands;
    size_t triples = 0, dimensions = 3;
    bool taken = true;
    memcpy(command->operands, words, strlen(letters) * sizeof *words);
    for (union operand *operand = command->operands; taken && *letters; operand++, letters++) {
        switch (*letters) {
        case 'm': taken = keep(command, operand->pointer); break;
        case 'p': taken = copy_pattern(command, operand, operand[1].size); break;
        case 'c': taken = copy_pattern(command, operand, colour_size(operand[-1].pointer)); break;
        case 'd':
            dimensions = operand->size = (cl_uint)operand->size;
            taken = dimensions <= 3;
            break;
        case 'k':
            command->kernel = wrap_clCloneKernel(operand->pointer, NULL);
            taken = keep_arguments(command);
            break;
        case 's':
        case 't':
            if (operand->pointer)
                operand->pointer = memcpy(command->triples[triples], operand->pointer, dimensions * sizeof(size_t));
            triples++;
            break;
        default: break;
        }
    }
    return taken;
}

static bool take_points(struct recorded_command *command, void *const *words) {
    const cl_uint *own = words[AFTER_OWN_POINT];
    command->has_point = own != NULL;
    if (own) command->point = *own;
    cl_uint count = (cl_uint)(uintptr_t)words[AFTER_POINT_COUNT];
    if (!count || !words[AFTER_POINTS]) return true;
    command->awaited = calloc(count, sizeof *command->awaited);
    if (!command->awaited) return false;
    memcpy(command->awaited, words[AFTER_POINTS], count * sizeof *command->awaited);
    command->awaited_count = count;
    return true;
}

/* Returns why the command could not be recorded, or NULL. */
static const char *add_command(struct command_buffer *buffer, const char *name, void *const *words) {
    const struct command_form *form = forms, *end = forms + sizeof forms / sizeof *forms;
    while (form < end && strcmp(form->name, name) != 0) form++;
    if (form == end) return "its command buffer holds a kind of command that clsan does not know";
    struct recorded_command *command = calloc(1, sizeof *command);
    if (!command) return REASON_NO_MEMORY;
    command->form = form;
    DL_APPEND(buffer->commands, command);

    bool has_properties = form->type == KERNEL || buffer->version >= CL_MAKE_VERSION(0, 9, 5);
    void *const *operands = words + 2 + has_properties;
    void **mutable_handle = operands[strlen(form->operands) + AFTER_MUTABLE_HANDLE];
    if (mutable_handle) command->mutable_handle = *mutable_handle;
    bool is_taken = take_points(command, operands + strlen(form->operands)) && take_operands(command, operands);
    return is_taken ? NULL : "a command of its command buffer could not be copied";
}

void command_buffer_follow_command(const char *name, void *const *words) {
    struct command_buffer *buffer = command_buffer_find(words[0]);
    if (!buffer) return;
    lock_take(&buffer->lock);
    const char *why = add_command(buffer, name, words);
    if (why) buffer->opaque = why;
    lock_drop(&buffer->lock);
    record_release(buffer);
}

/* cl_mutable_dispatch_arg_khr and cl_mutable_dispatch_exec_info_khr. */
struct changed_value {
    cl_uint key;
    size_t size;
    const void *value;
};

/* cl_mutable_dispatch_config_khr, since version 0.9.2 of cl_khr_command_buffer_mutable_dispatch. */
struct change {
    void *command;
    cl_uint arg_count, svm_count, info_count, dimensions;
    const struct changed_value *args, *svm_args, *infos;
    const size_t *sizes[3]; /* in the order of a kernel's operands; NULL if unchanged */
};

static bool apply_change(struct recorded_command *command, const struct change *change) {
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; !status && i < change->arg_count; i++)
        status = wrap_clSetKernelArg(command->kernel, change->args[i].key, change->args[i].size, change->args[i].value);
    for (cl_uint i = 0; !status && i < change->svm_count; i++)
        status = wrap_clSetKernelArgSVMPointer(command->kernel, change->svm_args[i].key, change->svm_args[i].value);
    for (cl_uint i = 0; !status && i < change->info_count; i++)
        status = wrap_clSetKernelExecInfo(command->kernel, change->infos[i].key, change->infos[i].size,
                                          change->infos[i].value);
    size_t bytes = command->operands[AT_DIMENSIONS].size * sizeof(size_t);
    for (size_t i = 0; i < 3; i++)
        if (change->sizes[i])
            command->operands[AT_OFFSET + i].pointer = memcpy(command->triples[i], change->sizes[i], bytes);
    return !status && keep_arguments(command);
}

static bool apply_changes(struct command_buffer *buffer, cl_uint count, const cl_uint *types,
                          const struct change *const *changes) {
    bool applied = !buffer->opaque && buffer->mutable_version >= CL_MAKE_VERSION(0, 9, 2);
    for (cl_uint i = 0; applied && i < count; i++) {
        struct recorded_command *command = NULL;
        if (types[i] == 0) DL_SEARCH_SCALAR(buffer->commands, command, mutable_handle, changes[i]->command);
        applied = command && command->kernel && apply_change(command, changes[i]);
    }
    return applied;
}

void command_buffer_follow_update(void *const *words) {
    struct command_buffer *buffer = command_buffer_find(words[0]);
    if (!buffer) return;
    lock_take(&buffer->lock);
    if (!apply_changes(buffer, (cl_uint)(uintptr_t)words[1], words[2], words[3]) && !buffer->opaque)
        buffer->opaque = "its command buffer was changed in a way that clsan does not know";
    lock_drop(&buffer->lock);
    record_release(buffer);
}
