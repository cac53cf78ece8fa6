#include "layer/validate/call.h"

#include <stdio.h>
#include <string.h>

struct parameter_name call_name_at(const struct call *call, size_t index) {
    const char *at = call->names + 1;
    for (; index; index--) {
        at += strcspn(at, ",");
        at += strspn(at, ", ");
    }
    struct parameter_name name;
    (void)snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(at, ",)"), at);
    return name;
}

size_t call_index_of(const struct call *call, const char *name) {
    size_t index = 0, length = strlen(name);
    for (const char *at = call->names + 1; index < call->count; index++) {
        if (*at == *name && !strncmp(at, name, length) && (at[length] == ',' || at[length] == ')')) break;
        while (*at && *at++ != ' ') {
        }
    }
    return index;
}

size_t call_index_with(const struct call *call, unsigned role) {
    size_t index = 0;
    while (index < call->count && call->roles[index] != role) index++;
    return index;
}

uintptr_t call_word(const struct call *call, const char *name) {
    size_t index = call_index_of(call, name);
    return index < call->count ? call->words[index] : 0;
}

void *call_pointer(const struct call *call, const char *name) {
    return call_pointer_at(call, call_index_of(call, name));
}

void *call_handle(const struct call *call, enum handle_type type) {
    return call_pointer_at(call, call_index_with(call, type));
}

struct handle_list call_handles_at(const struct call *call, size_t index) {
    unsigned role = call->roles[index];
    struct handle_list list = {.type = (enum handle_type)(role & ROLE_TYPE)};
    if (!role || role & ROLE_RESULT) return list;
    list.at = role & ROLE_LIST ? call_pointer_at(call, index) : (const void *)&call->words[index];
    if (list.at) list.count = role & ROLE_LIST ? call->words[index - 1] : 1;
    return list;
}

bool call_is(const struct call *call, const char *name) { return !strcmp(call->name, name); }

bool call_is_launch(const struct call *call) {
    return call_is(call, "clEnqueueNDRangeKernel") || call_is(call, "clEnqueueTask");
}

struct host_place call_place(void) {
    struct callers callers;
    callers_capture(&callers);
    return callers_place(&callers);
}
