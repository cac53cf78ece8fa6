/* The wrappers that the application's calls arrive at: `wrap_NAME` for each function in driver_calls.h and
 * extension_list.h. Each has a weak definition that passes the call on, so to wrap a function, define `wrap_NAME`
 * anywhere in the layer. An extension's wrapper takes one more parameter, first: the functions of the platform that it
 * was asked of. The application reaches each wrapper through `enter_NAME`, in entries.c. */
#pragma once

#include "layer/pipeline/room.h"
#include "layer/process/driver.h"

#include <stdbool.h>

#define UNPACK(...) __VA_ARGS__

/* Newer headers hide it, as provisional. */
typedef struct _cl_command_buffer_khr *cl_command_buffer_khr; // NOLINT(bugprone-reserved-identifier)

#define CALL(type, name, version, parameters, arguments)                                                               \
    type wrap_##name parameters;                                                                                       \
    type enter_##name parameters;
#include "layer/process/driver_calls.h"

struct extensions {
// NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declaration.
#define EXTENSION(type, name, signature, parameters, arguments) type(*name) parameters;
#include "layer/calls/extension_list.h"
};

#define EXTENSION(type, name, signature, parameters, arguments)                                                        \
    type wrap_##name(const struct extensions *next, UNPACK parameters);                                                \
    type enter_##name(const struct extensions *next, UNPACK parameters);
#include "layer/calls/extension_list.h"

/* Makes `next` the driver. Call it before any wrapper. */
void calls_start(const cl_icd_dispatch *next);
/* Puts the wrappers into `table`, and leaves its other entries as they are. */
void calls_wrap(cl_icd_dispatch *table);

/* The body of a wrapper that creates something: sets `result` to `call`, which is given `&status` for its error, and
 * makes the call again if the driver lacked memory that clsan could spare. */
#define CREATE_WITH_ROOM(result, context, errcode_ret, call)                                                           \
    do {                                                                                                               \
        cl_int status = CL_SUCCESS;                                                                                    \
        do (result) = (call);                                                                                          \
        while (context_make_room_by_handle(context, status));                                                          \
        if (errcode_ret) *(errcode_ret) = status;                                                                      \
    } while (0)

/* A copy of clsan that is checking has an address for this made-up function, so that a second copy can stand back. */
#define CLSAN_PRESENCE "clIsSanitizedCLSAN"
