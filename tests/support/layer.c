#pragma GCC visibility push(default)
#include "layer/process/driver.h"

#include <CL/cl_layer.h>
#pragma GCC visibility pop

#include "tests/support/layer.h"

#include <string.h>

cl_icd_dispatch layer_next;
static cl_icd_dispatch own;

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
    cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value) memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret) *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
                   const cl_icd_dispatch **layer_dispatch_ret) {
    cl_uint known = sizeof own / sizeof(void *);
    *num_entries_ret = num_entries < known ? num_entries : known;
    memcpy(&layer_next, target_dispatch, *num_entries_ret * sizeof(void *));
    own = layer_next;
    layer_hook(&own);
    *layer_dispatch_ret = &own;
    return CL_SUCCESS;
}
