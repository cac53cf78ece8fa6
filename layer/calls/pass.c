/* The wrappers of all calls that clsan has no interest in. They are weak, so a real wrapper takes their place. */
#include "layer/calls/calls.h"

#define CALL(type, name, version, parameters, arguments)                                                               \
    __attribute__((weak)) type wrap_##name parameters { return driver.name arguments; }
#include "layer/process/driver_calls.h"

#define EXTENSION(type, name, signature, parameters, arguments)                                                        \
    __attribute__((weak)) type wrap_##name(const struct extensions *next, UNPACK parameters) {                         \
        return next->name arguments;                                                                                   \
    }
#include "layer/calls/extension_list.h"
