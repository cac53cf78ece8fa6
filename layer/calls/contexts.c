/* Wrappers of the calls on contexts. */
#include "layer/calls/calls.h"
#include "layer/commands/quarantine.h"
#include "layer/guard/state.h"
#include "layer/launch/collect.h"
#include "layer/objects/hidden.h"

static cl_context add_context(cl_context handle) {
    if (!handle) return NULL;
    /* In a child of fork this is the first sign of OpenCL. */
    report_start();
    struct context *context = record_new(sizeof *context, NULL);
    if (context) context->handle = handle;
    if (context && !(hidden_start(context) && guard_start(context))) {
        record_release(context);
        context = NULL;
    }
    record_publish(context, RECORD_CONTEXT, handle);
    return handle;
}

cl_context wrap_clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                                const cl_device_id *devices,
                                void (*pfn_notify)(const char *, const void *, size_t, void *), void *user_data,
                                cl_int *errcode_ret) {
    return add_context(driver.clCreateContext(properties, num_devices, devices, pfn_notify, user_data, errcode_ret));
}

cl_context wrap_clCreateContextFromType(const cl_context_properties *properties, cl_device_type device_type,
                                        void (*pfn_notify)(const char *, const void *, size_t, void *), void *user_data,
                                        cl_int *errcode_ret) {
    return add_context(driver.clCreateContextFromType(properties, device_type, pfn_notify, user_data, errcode_ret));
}

cl_int wrap_clRetainContext(cl_context context) {
    cl_int status = driver.clRetainContext(context);
    if (status == CL_SUCCESS) record_hold(RECORD_CONTEXT, context);
    return status;
}

cl_int wrap_clReleaseContext(cl_context context) {
    collect_after_wait();
    struct context *record = context_find(context);
    if (record_drop(record)) quarantine_empty(context);
    record_release(record);
    return driver.clReleaseContext(context);
}

cl_int wrap_clGetContextInfo(cl_context context, cl_context_info name, size_t size, void *value, size_t *size_ret) {
    if (name != CL_CONTEXT_REFERENCE_COUNT || !value)
        return driver.clGetContextInfo(context, name, size, value, size_ret);
    collect_after_wait();
    quarantine_empty(context);
    struct context *record = context_find(context);
    cl_uint hidden = record ? hidden_references(record) : 0, *count = value;
    record_release(record);
    cl_int status = driver.clGetContextInfo(context, name, size, value, size_ret);
    if (status == CL_SUCCESS && *count > hidden) *count -= hidden;
    return status;
}
