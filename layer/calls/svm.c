/* Wrappers of the calls that allocate and free SVM and USM. */
#include "layer/calls/calls.h"
#include "layer/commands/commands.h"
#include "layer/commands/doomed.h"
#include "layer/commands/quarantine.h"
#include "layer/guard/tails.h"
#include "layer/launch/collect.h"
#include "layer/objects/allocations.h"
#include "layer/objects/handles.h"

void *wrap_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
    size_t tail = tail_for(size);
    void *address = tail ? driver.clSVMAlloc(context, flags, size + tail, alignment) : NULL;
    if (!address) {
        tail = 0;
        do address = driver.clSVMAlloc(context, flags, size, alignment);
        while (!address && context_make_room_by_handle(context, CL_OUT_OF_RESOURCES));
    }
    return allocation_add(address, size, tail, MEMORY_SVM, context, flags, flags & CL_MEM_SVM_FINE_GRAIN_BUFFER);
}

void wrap_clSVMFree(cl_context context, void *svm_pointer) {
    quarantine_free("clSVMFree", (struct freeing){context, svm_pointer, NULL});
}

cl_int wrap_clEnqueueSVMFree(cl_command_queue queue, cl_uint num_svm_pointers, void *svm_pointers[],
                             void (*pfn_free_func)(cl_command_queue, cl_uint, void **, void *), void *user_data,
                             cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
    /* The records are taken first, because the addresses may be allocated anew before the call returns. The
     * application's own function, if it gives one, frees them by clSVMFree. */
    cl_uint count = svm_pointers && !pfn_free_func ? num_svm_pointers : 0;
    struct memory **doomed = count ? calloc(count, sizeof(struct memory *)) : NULL;
    for (cl_uint i = 0; doomed && i < count; i++) doomed[i] = memory_at(svm_pointers[i]);
    if (pfn_free_func) commands_forget_all();
    if (pfn_free_func) handles_pin(queue);
    cl_int status = driver.clEnqueueSVMFree(queue, num_svm_pointers, svm_pointers, pfn_free_func, user_data, wait_count,
                                            wait_list, event);
    struct request request = {queue, wait_count, wait_list, event, .may_stall = pfn_free_func != NULL};
    ticket command = status == CL_SUCCESS ? commands_add_request(&request) : 0;
    for (cl_uint i = 0; doomed && i < count; i++) {
        if (status == CL_SUCCESS) doomed_add(doomed[i], command);
        record_release(doomed[i]);
    }
    free(doomed);
    return status;
}

void *wrap_clHostMemAllocINTEL(const struct extensions *next, cl_context context,
                               const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
                               cl_int *errcode_ret) {
    size_t tail = tail_for(size);
    void *address = tail ? next->clHostMemAllocINTEL(context, properties, size + tail, alignment, errcode_ret) : NULL;
    if (!address) {
        tail = 0;
        CREATE_WITH_ROOM(address, context, errcode_ret,
                         next->clHostMemAllocINTEL(context, properties, size, alignment, &status));
    }
    return allocation_add(address, size, tail, MEMORY_USM, context, CL_MEM_READ_WRITE, true);
}

void *wrap_clSharedMemAllocINTEL(const struct extensions *next, cl_context context, cl_device_id device,
                                 const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
                                 cl_int *errcode_ret) {
    size_t tail = tail_for(size);
    void *address =
        tail ? next->clSharedMemAllocINTEL(context, device, properties, size + tail, alignment, errcode_ret) : NULL;
    if (!address) {
        tail = 0;
        CREATE_WITH_ROOM(address, context, errcode_ret,
                         next->clSharedMemAllocINTEL(context, device, properties, size, alignment, &status));
    }
    return allocation_add(address, size, tail, MEMORY_USM, context, CL_MEM_READ_WRITE, true);
}

void *wrap_clDeviceMemAllocINTEL(const struct extensions *next, cl_context context, cl_device_id device,
                                 const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
                                 cl_int *errcode_ret) {
    size_t tail = tail_for(size);
    void *address =
        tail ? next->clDeviceMemAllocINTEL(context, device, properties, size + tail, alignment, errcode_ret) : NULL;
    if (!address) {
        tail = 0;
        CREATE_WITH_ROOM(address, context, errcode_ret,
                         next->clDeviceMemAllocINTEL(context, device, properties, size, alignment, &status));
    }
    return allocation_add(address, size, tail, MEMORY_USM, context, CL_MEM_READ_WRITE, false);
}

cl_int wrap_clGetMemAllocInfoINTEL(const struct extensions *next, cl_context context, const void *ptr,
                                   cl_mem_info_intel name, size_t size, void *value, size_t *size_ret) {
    cl_int status = next->clGetMemAllocInfoINTEL(context, ptr, name, size, value, size_ret);
    struct memory *memory = status == CL_SUCCESS && name == CL_MEM_ALLOC_SIZE_INTEL && value ? memory_at(ptr) : NULL;
    if (memory && memory->tail && *(size_t *)value == memory->size + memory->tail) *(size_t *)value = memory->size;
    record_release(memory);
    return status;
}

cl_int wrap_clMemFreeINTEL(const struct extensions *next, cl_context context, void *ptr) {
    return quarantine_free("clMemFreeINTEL", (struct freeing){context, ptr, next->clMemFreeINTEL});
}

/* This is how SYCL frees. With nothing to wait for, it is a plain free. */
cl_int wrap_clMemBlockingFreeINTEL(const struct extensions *next, cl_context context, void *ptr) {
    if (order_all_ended() && next->clMemFreeINTEL)
        return quarantine_free("clMemBlockingFreeINTEL", (struct freeing){context, ptr, next->clMemFreeINTEL});
    commands_forget_all();
    allocation_free(ptr);
    cl_int status = next->clMemBlockingFreeINTEL(context, ptr);
    collect_after_wait();
    return status;
}
