/* The extension functions that clsan wraps and that come only as pointers, one set for each platform. Define
 * EXTENSION(type, name, signature, parameters, arguments) and include this file. The signature is for libffi, a letter
 * for the result and then one for each parameter: v void, i 32 bits, l 64 bits, p a pointer or a size.
 * Functions that end in `errcode_ret` use CREATE_EXTENSION, which is EXTENSION unless it is defined too. */
#ifndef CREATE_EXTENSION
#define CREATE_EXTENSION EXTENSION
#endif

// clang-format off
CREATE_EXTENSION(void*, clHostMemAllocINTEL, "ppppip", (cl_context context, const cl_mem_properties_intel *properties, size_t
    size, cl_uint alignment, cl_int *errcode_ret), (context, properties, size, alignment, errcode_ret))
CREATE_EXTENSION(void*, clDeviceMemAllocINTEL, "pppppip", (cl_context context, cl_device_id device, const
    cl_mem_properties_intel *properties, size_t size, cl_uint alignment, cl_int *errcode_ret), (context, device,
    properties, size, alignment, errcode_ret))
CREATE_EXTENSION(void*, clSharedMemAllocINTEL, "pppppip", (cl_context context, cl_device_id device, const
    cl_mem_properties_intel *properties, size_t size, cl_uint alignment, cl_int *errcode_ret), (context, device,
    properties, size, alignment, errcode_ret))
EXTENSION(cl_int, clGetMemAllocInfoINTEL, "ippippp", (cl_context context, const void *ptr, cl_mem_info_intel name, size_t size,
    void *value, size_t *size_ret), (context, ptr, name, size, value, size_ret))
EXTENSION(cl_int, clMemFreeINTEL, "ipp", (cl_context context, void *ptr), (context, ptr))
EXTENSION(cl_int, clMemBlockingFreeINTEL, "ipp", (cl_context context, void *ptr), (context, ptr))
EXTENSION(cl_int, clSetKernelArgMemPointerINTEL, "ipip", (cl_kernel kernel, cl_uint arg_index, const void *arg_value),
    (kernel, arg_index, arg_value))
EXTENSION(cl_int, clEnqueueMemFillINTEL, "ipppppipp", (cl_command_queue queue, void *dst_ptr, const void *pattern,
    size_t pattern_size, size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue, dst_ptr,
    pattern, pattern_size, size, wait_count, wait_list, event))
EXTENSION(cl_int, clEnqueueMemcpyINTEL, "ipipppipp", (cl_command_queue queue, cl_bool blocking, void *dst_ptr, const
    void *src_ptr, size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue, blocking,
    dst_ptr, src_ptr, size, wait_count, wait_list, event))
EXTENSION(cl_int, clEnqueueMemsetINTEL, "ippipipp", (cl_command_queue queue, void *dst_ptr, cl_int value, size_t size,
    cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue, dst_ptr, value, size, wait_count,
    wait_list, event))
EXTENSION(cl_int, clEnqueueMigrateMemINTEL, "ippplipp", (cl_command_queue queue, const void *ptr, size_t size,
    cl_mem_migration_flags flags, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue, ptr, size,
    flags, wait_count, wait_list, event))
EXTENSION(cl_int, clEnqueueMemAdviseINTEL, "ipppiipp", (cl_command_queue queue, const void *ptr, size_t size,
    cl_mem_advice_intel advice, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue, ptr, size,
    advice, wait_count, wait_list, event))
CREATE_EXTENSION(cl_mem, clCreateBufferWithPropertiesINTEL, "ppplppp", (cl_context context, const cl_mem_properties_intel
    *properties, cl_mem_flags flags, size_t size, void *host_ptr, cl_int *errcode_ret), (context, properties, flags,
    size, host_ptr, errcode_ret))
CREATE_EXTENSION(cl_command_queue, clCreateCommandQueueWithPropertiesKHR, "ppppp", (cl_context context, cl_device_id device,
    const cl_queue_properties_khr *properties, cl_int *errcode_ret), (context, device, properties, errcode_ret))
CREATE_EXTENSION(cl_program, clCreateProgramWithILKHR, "ppppp", (cl_context context, const void *il, size_t length, cl_int
    *errcode_ret), (context, il, length, errcode_ret))
CREATE_EXTENSION(cl_command_buffer_khr, clCreateCommandBufferKHR, "pippp", (cl_uint num_queues, const cl_command_queue *queues, const
    cl_properties *properties, cl_int *errcode_ret), (num_queues, queues, properties, errcode_ret))
EXTENSION(cl_int, clFinalizeCommandBufferKHR, "ip", (cl_command_buffer_khr command_buffer), (command_buffer))
EXTENSION(cl_int, clRetainCommandBufferKHR, "ip", (cl_command_buffer_khr command_buffer), (command_buffer))
EXTENSION(cl_int, clReleaseCommandBufferKHR, "ip", (cl_command_buffer_khr command_buffer), (command_buffer))
EXTENSION(cl_int, clEnqueueCommandBufferKHR, "iippipp", (cl_uint num_queues, cl_command_queue *queues,
    cl_command_buffer_khr command_buffer, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (num_queues, queues,
    command_buffer, wait_count, wait_list, event))
// clang-format on

#undef EXTENSION
#undef CREATE_EXTENSION
