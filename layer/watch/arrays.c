/* AddressSanitizer's shadow and the end of a stack frame cost next to nothing. The sizes of variables come from the
 * program's symbols and debug information, which a helper has to read, and so only with --check=all. */
#include "layer/watch/arrays.h"

#include "common/locks.h"
#include "common/options.h"
#include "common/wire.h"
#include "layer/process/helper.h"
#include "layer/watch/heap.h"
#include "report/report.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

enum { VARIABLES_KEPT = 128 };

/* Offsets count from the end of the frame of the call at `code` or, if that is NULL, from address 0. One that the
 * helper could not find is kept too, as one byte with no name. */
struct variable {
    const void *code;
    int64_t begin, end;
    char *name;
};

static struct lock lock = LOCK(LOCK_VARIABLES);
static struct variable variables[VARIABLES_KEPT];
static size_t variable_count;

static json_t *question_about(const void *code, int64_t offset) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer.
    const char *address = code ? (const char *)code - 1 : (const char *)offset;
    struct link_map *module = NULL;
    Dl_info info;
    char program[PATH_MAX];
    if (!dladdr1(address, &info, (void **)&module, RTLD_DL_LINKMAP) || !realpath("/proc/self/exe", program))
        return NULL;
    return json_pack("{so sI so*}", "module", wire_from_text(*module->l_name ? module->l_name : program), "address",
                     (json_int_t)((uintptr_t)address - module->l_addr), "offset", code ? json_integer(offset) : NULL);
}

static struct variable ask_helper(const json_t *question, const void *code, int64_t offset) {
    char *request = json_dumps(question, JSON_COMPACT);
    const char *why = NULL;
    char *text = request ? helper_run("clsan-places", request, strlen(request), &why) : NULL;
    json_t *answer = text ? json_loads(text, 0, NULL) : NULL;
    struct variable variable = {code, offset, offset + 1, wire_to_text(json_object_get(answer, "name"))};
    if (variable.name) {
        variable.begin = offset - json_integer_value(json_object_get(answer, "before"));
        variable.end = offset + json_integer_value(json_object_get(answer, "room"));
    }
    json_decref(answer);
    free(text);
    free(request);
    return variable;
}

/* Returns false if it has yet to be asked for, and there is room to keep the answer. */
static bool recall(const void *code, int64_t offset, struct variable *found) {
    lock_take(&lock);
    const struct variable *each = variables, *end = variables + variable_count;
    while (each < end && (each->code != code || offset < each->begin || offset >= each->end)) each++;
    if (each < end) *found = *each;
    lock_drop(&lock);
    return each < end || end == variables + VARIABLES_KEPT;
}

static struct variable variable_at(const void *code, int64_t offset) {
    struct variable variable = {0};
    json_t *question = recall(code, offset, &variable) ? NULL : question_about(code, offset);
    if (!question) return variable;
    variable = ask_helper(question, code, offset);
    json_decref(question);
    lock_take(&lock);
    bool has_room = variable_count < VARIABLES_KEPT;
    if (has_room) variables[variable_count++] = variable;
    lock_drop(&lock);
    if (has_room) return variable;
    free(variable.name);
    return (struct variable){0};
}

/* Its room is UINT64_MAX if nothing is known. */
static struct host_array array_at(struct range addresses) {
    uint64_t poisoned = heap_first_poisoned(addresses), room = heap_room_at(addresses.begin);
    if (poisoned) return (struct host_array){.room = poisoned - addresses.begin};
    if (room) return (struct host_array){STORAGE_HEAP, .room = room};
    struct frame frame = frame_holding(addresses.begin);
    int64_t offset = (int64_t)(addresses.begin - (frame.slot ? (uintptr_t)(frame.slot + 1) : 0));
    struct variable variable = options()->intrudes ? variable_at(frame.code, offset) : (struct variable){0};
    enum host_storage storage = frame.slot ? STORAGE_STACK : STORAGE_STATIC;
    if (variable.name) return (struct host_array){storage, variable.name, .room = (uint64_t)(variable.end - offset)};
    return (struct host_array){storage, NULL, frame.slot ? (uintptr_t)frame.slot - addresses.begin : UINT64_MAX, true};
}

bool arrays_check(const char *call, struct range addresses, bool writes) {
    if (!(options()->checks & KIND_BIT(KIND_HOST_RACE)) || !addresses.begin || addresses.end <= addresses.begin)
        return false;
    struct host_array array = array_at(addresses);
    uint64_t size = addresses.end - addresses.begin;
    if (size <= array.room) return false;
    struct callers callers;
    callers_capture(&callers);
    return report_finding(&(struct finding){
        .kind = KIND_HOST_RACE,
        .misuse = MISUSE_SHORT_ARRAY,
        .array = &array,
        .access = {.operation = writes ? OPERATION_WRITE : OPERATION_READ, .size = size, .call = call},
        .called_from = callers_place(&callers)});
}
