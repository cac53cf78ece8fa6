/* The wrappers that the application's calls arrive at: `wrap_NAME` for each function in list.h and extension_list.h.
 * Each has a weak definition that passes the call on, so to wrap a function, define `wrap_NAME` anywhere in the layer.
 * An extension's wrapper takes one more parameter, first: the functions of the platform that it was asked of. */
#pragma once

#include "layer/driver.h"

#define UNPACK(...) __VA_ARGS__

#define CALL(type, name, version, parameters, arguments) type wrap_##name parameters;
#include "layer/calls/list.h"

struct extensions {
// NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declaration.
#define EXTENSION(type, name, signature, parameters, arguments) type(*name) parameters;
#include "layer/calls/extension_list.h"
};

#define EXTENSION(type, name, signature, parameters, arguments)                                                        \
    type wrap_##name(const struct extensions *next, UNPACK parameters);
#include "layer/calls/extension_list.h"

/* Makes `next` the driver, and puts the wrappers into `table`, which holds a copy of `next`. Call it once. */
void calls_start(const cl_icd_dispatch *next, cl_icd_dispatch *table);

/* A copy of clsan that is checking has an address for this made-up function, so that a second copy can stand back. */
#define CLSAN_PRESENCE "clIsSanitizedCLSAN"
