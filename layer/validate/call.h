/* One call of the application's, in a form that is the same for every function, so that each check is written once. */
#pragma once

#include "layer/process/callers.h"
#include "layer/process/driver.h"

#include <stddef.h>

/* A parameter's role is a handle_type, perhaps with one of these. A list's length is the parameter before it. */
enum { ROLE_LIST = 16, ROLE_RESULT = 32, ROLE_TYPE = ROLE_LIST - 1 };
_Static_assert(HANDLE_TYPES <= (int)ROLE_LIST, "a role must hold a type");

enum call_purpose { PURPOSE_WORK, PURPOSE_QUERY, PURPOSE_RETAIN, PURPOSE_RELEASE };

struct call {
    const char *name;
    enum call_purpose purpose;
    enum handle_type makes; /* the type of what it returns */
    size_t count;
    const char *names; /* of the parameters: "(queue, buffer)" */
    const unsigned char *roles;
    const uintptr_t *words;
    unsigned inputs, results; /* a bit for each parameter that passes handles in, and for one that takes an event */
    void *made;               /* what it has returned, if it makes something */
};

struct parameter_name {
    char text[32];
};

struct parameter_name call_name_at(const struct call *call, size_t index);
/* The index of the parameter with this name, or the first with this role; `count` if there is none. */
size_t call_index_of(const struct call *call, const char *name);
size_t call_index_with(const struct call *call, unsigned role);

/* Each is 0 or NULL if the function has no such parameter. */
uintptr_t call_word(const struct call *call, const char *name);
void *call_pointer(const struct call *call, const char *name);
void *call_handle(const struct call *call, enum handle_type type);

static inline void *call_pointer_at(const struct call *call, size_t index) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer.
    return index < call->count ? (void *)call->words[index] : NULL;
}

/* The handles that a parameter passes in: none, itself, or its list's. */
struct handle_list {
    enum handle_type type;
    size_t count;
    void *const *at;
};
struct handle_list call_handles_at(const struct call *call, size_t index);

bool call_is(const struct call *call, const char *name);
bool call_is_launch(const struct call *call);

/* The place of the call that this thread is in. */
struct host_place call_place(void);
