/* The four functions that a loader looks for in a layer, and the one that include/clsan.h does. */
#include "shims/layer.h"

#include "layer/calls/api.h"
#include "layer/calls/calls.h"
#include "layer/launch/collect.h"
#include "shims/hashcat.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Declared here as well, to export them. The last two are newer than some distributions' headers. */
#pragma GCC visibility push(default)
#include <CL/cl_layer.h>
cl_int clInitLayerWithProperties(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
                                 const cl_icd_dispatch **layer_dispatch_ret, const cl_properties *properties);
cl_int clDeinitLayer(void);
void *clsan_look_up(const char *name);
#pragma GCC visibility pop

enum { ENTRY_COUNT = sizeof(cl_icd_dispatch) / sizeof(void *), LOADER_LIMIT = 8 };

static atomic_bool active, started;

/* That of the copy of clsan which does the checking. */
static void *(*_Atomic look_up)(const char *name) = api_function;

void *clsan_look_up(const char *name) { return look_up(name); }

bool layer_is_active(void) { return active; }

void layer_start(const cl_icd_dispatch *next, cl_icd_dispatch *table) {
    hashcat_restore_environment();
    void *other = next->clGetExtensionFunctionAddress ? next->clGetExtensionFunctionAddress(CLSAN_PRESENCE) : NULL;
    if (other) {
        look_up = other;
        return;
    }
    /* Every loader ends in the table that the driver's object points to, so one of them serves for all. */
    if (!atomic_exchange(&started, true)) calls_start(next);
    calls_wrap(table);
}

static cl_int answer(const void *bytes, size_t length, size_t size, void *value, size_t *size_ret) {
    if (value && size < length) return CL_INVALID_VALUE;
    if (value) memcpy(value, bytes, length);
    if (size_ret) *size_ret = length;
    return CL_SUCCESS;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    static const char name[] = "clsan " CLSAN_VERSION;
    if (param_name == CL_LAYER_API_VERSION)
        return answer(&version, sizeof version, param_value_size, param_value, param_value_size_ret);
    if (param_name == CL_LAYER_NAME)
        return answer(name, sizeof name, param_value_size, param_value, param_value_size_ret);
    return CL_INVALID_VALUE;
}

cl_int clInitLayerWithProperties(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
                                 const cl_icd_dispatch **layer_dispatch_ret, const cl_properties *properties) {
    static cl_icd_dispatch tables[LOADER_LIMIT];
    static atomic_uint tables_used;
    (void)properties;
    if (!target_dispatch || !num_entries_ret || !layer_dispatch_ret) return CL_INVALID_VALUE;
    cl_icd_dispatch next = {0}, *table = &tables[tables_used++ % LOADER_LIMIT];
    *num_entries_ret = num_entries < ENTRY_COUNT ? num_entries : ENTRY_COUNT;
    memcpy(&next, target_dispatch, *num_entries_ret * sizeof(void *));
    *table = next;
    layer_start(&next, table);
    *layer_dispatch_ret = table;
    active = true;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
                   const cl_icd_dispatch **layer_dispatch_ret) {
    return clInitLayerWithProperties(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret, NULL);
}

/* The loader is about to unload the drivers, and may start again later. */
cl_int clDeinitLayer(void) {
    collect_at_exit();
    started = false;
    return CL_SUCCESS;
}
