/* Follows clSetKernelArg and its like. */
#include "layer/objects/settings.h"

#include "layer/objects/pools.h"
#include "layer/process/reasons.h"

struct settings {
    struct record record;
    struct lock lock;
    struct arguments *current;
    const char *lost;
    _Atomic uint64_t stamp; /* or 0 */
    uint64_t mattering;
};

static atomic_bool all_lost;

static void destroy_arguments(void *record) {
    struct arguments *arguments = record;
    for (cl_uint i = 0; i < arguments->count; i++) {
        free((void *)arguments->at[i].value);
        record_release(arguments->at[i].memory);
    }
    for (struct exec_info *info = arguments->exec_info, *next = NULL; info; info = next) {
        next = info->next;
        free(info);
    }
}

static struct arguments *arguments_new(cl_uint count) {
    struct arguments *arguments = record_new(sizeof *arguments + count * sizeof(struct arg), destroy_arguments);
    if (arguments) arguments->count = count;
    return arguments;
}

/* Leaves the slot's old `memory` for the caller to release. */
static bool store_arg(struct arg *slot, struct arg arg) {
    void *value = (void *)slot->value;
    if (!arg.value || !value || slot->size != arg.size) {
        value = arg.value ? malloc(arg.size + 1) : NULL;
        if (arg.value && !value) return false;
        free((void *)slot->value);
    }
    if (value) memcpy(value, arg.value, arg.size);
    *slot = arg;
    slot->value = value;
    record_retain(arg.memory);
    return true;
}

static bool store_exec_info(struct arguments *arguments, cl_kernel_exec_info name, size_t size, const void *value) {
    struct exec_info *info = calloc(1, sizeof *info + size), **place = &arguments->exec_info;
    if (!info) return false;
    while (*place && (*place)->name != name) place = &(*place)->next;
    info->next = *place ? (*place)->next : NULL;
    info->name = name;
    info->size = size;
    if (value) memcpy(info->value, value, size);
    free(*place);
    *place = info;
    return true;
}

struct arguments *arguments_copy(const struct arguments *from, cl_uint count) {
    struct arguments *copy = arguments_new(count);
    bool whole = copy != NULL;
    for (cl_uint i = 0; whole && i < from->count; i++) whole = store_arg(&copy->at[i], from->at[i]);
    for (const struct exec_info *info = from->exec_info; whole && info; info = info->next)
        whole = store_exec_info(copy, info->name, info->size, info->value);
    if (whole) return copy;
    record_release(copy);
    return NULL;
}

static void destroy_settings(void *record) {
    struct settings *settings = record;
    record_release(settings->current);
}

struct settings *settings_new(cl_uint arg_count, struct settings *like) {
    struct settings *settings = record_new(sizeof *settings, destroy_settings);
    if (!settings) return NULL;
    lock_init(&settings->lock, LOCK_SETTINGS);
    settings->current = like ? settings_take(like, &settings->lost) : arguments_new(arg_count);
    if (settings->current) return settings;
    record_release(settings);
    return NULL;
}

static void unstamp(struct settings *settings) { atomic_store_explicit(&settings->stamp, 0, memory_order_release); }

/* The current arguments, once no launch shares them; NULL if memory ran out. The caller holds the lock. */
static struct arguments *changeable(struct settings *settings) {
    if (settings->current->record.references == 1) return settings->current;
    struct arguments *copy = arguments_copy(settings->current, settings->current->count);
    if (!copy) return NULL;
    record_release(settings->current);
    settings->current = copy;
    return copy;
}

struct memory *arg_find_memory(const struct arg *arg) {
    if (arg->kind == ARG_POINTER) return memory_at(arg->pointer);
    cl_mem handle = NULL;
    if (arg->kind == ARG_VALUE && arg->size == sizeof(cl_mem)) memcpy(&handle, arg->value, sizeof(cl_mem));
    return handle ? memory_find(handle) : NULL;
}

/* The caller holds the lock, and gives up a reference to the argument's memory. */
static void change_arg(struct settings *settings, cl_uint index, struct arg arg) {
    const struct arg *before = &settings->current->at[index];
    bool is_number = arg.kind == ARG_VALUE && before->kind == ARG_VALUE && arg.size == before->size && !arg.memory &&
                     !before->memory;
    if (!is_number || settings->mattering & settings_bit(index)) unstamp(settings);
    struct arguments *arguments = changeable(settings);
    struct memory *old = arguments ? arguments->at[index].memory : NULL;
    if (arguments && store_arg(&arguments->at[index], arg)) record_release(old);
    else settings->lost = REASON_NO_MEMORY, unstamp(settings);
    record_release(arg.memory);
}

void settings_set_arg(const struct kernel *record, cl_uint index, struct arg *arg) {
    arg->memory = pools_narrow(arg->memory, arg->pointer);
    bool is_news = record && index < record->arg_count;
    if (is_news) {
        lock_take(&record->settings->lock);
        is_news = !arg_equals(&record->settings->current->at[index], arg);
        if (is_news) change_arg(record->settings, index, *arg);
        lock_drop(&record->settings->lock);
    }
    if (!is_news) record_release(arg->memory);
}

void settings_set_exec_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value) {
    struct kernel *record = kernel_find(kernel);
    if (!record) return;
    lock_take(&record->settings->lock);
    unstamp(record->settings);
    struct arguments *arguments = changeable(record->settings);
    if (!arguments || !store_exec_info(arguments, name, size, value)) record->settings->lost = REASON_NO_MEMORY;
    lock_drop(&record->settings->lock);
    record_release(record);
}

void settings_lose(cl_kernel kernel, const char *why) {
    struct kernel *record = kernel_find(kernel);
    if (!record) return;
    lock_take(&record->settings->lock);
    record->settings->lost = why;
    unstamp(record->settings);
    lock_drop(&record->settings->lock);
    record_release(record);
}

void settings_lose_all(void) { all_lost = true; }

/* A pointer that was set before its allocation was freed is good again if the address has been allocated anew. And a
 * pool may have handed the memory out since the argument was set. Returns a reference. */
static struct memory *memory_by_now(const struct arg *arg) {
    struct memory *whole = arg->memory->whole ? arg->memory->whole : arg->memory;
    struct memory *anew = arg->kind == ARG_POINTER && whole->released ? memory_at(arg->pointer) : NULL;
    if (anew && !anew->released) return pools_narrow(anew, arg->pointer);
    record_release(anew);
    return pools_narrow(record_retain(whole), arg->pointer);
}

static void follow_reallocations(struct settings *settings) {
    for (cl_uint i = 0; i < settings->current->count; i++) {
        const struct memory *memory = settings->current->at[i].memory;
        if (!memory || !(memory->released || pools_are_in(memory_whole(memory)))) continue;
        struct arg arg = settings->current->at[i];
        arg.memory = memory_by_now(&arg);
        if (arg.memory != settings->current->at[i].memory) change_arg(settings, i, arg);
        else record_release(arg.memory);
    }
}

struct arguments *settings_take(struct settings *settings, const char **lost) {
    lock_take(&settings->lock);
    follow_reallocations(settings);
    struct arguments *arguments = record_retain(settings->current);
    *lost = all_lost ? "clsan could not wrap an extension's function" : settings->lost;
    lock_drop(&settings->lock);
    return arguments;
}

uint64_t settings_stamp(struct settings *settings, const struct arguments *arguments, uint64_t mattering) {
    static _Atomic uint64_t stamps;
    lock_take(&settings->lock);
    bool are_current = settings->current == arguments && !settings->lost;
    if (are_current && !settings->stamp) atomic_store_explicit(&settings->stamp, ++stamps, memory_order_release);
    settings->mattering |= mattering;
    uint64_t stamp = are_current ? settings->stamp : 0;
    lock_drop(&settings->lock);
    return stamp;
}

bool settings_have_stamp(const struct settings *settings, uint64_t stamp) {
    return stamp && settings->stamp == stamp && !all_lost;
}

cl_int arg_apply(const struct arg *arg, cl_kernel target, cl_uint index) {
    if (arg->kind == ARG_UNSET) return CL_INVALID_KERNEL_ARGS;
    if (arg->kind == ARG_POINTER) return arg->set_pointer(target, index, arg->pointer);
    return driver.clSetKernelArg(target, index, arg->size, arg->value);
}

cl_int arguments_apply_exec_info(const struct arguments *arguments, cl_kernel target) {
    cl_int status = CL_SUCCESS;
    for (const struct exec_info *info = arguments->exec_info; info && !status; info = info->next)
        status = driver.clSetKernelExecInfo(target, info->name, info->size, info->value);
    return status;
}
