/* Every function that a loader exports, in the order of the dispatch table. Define CALL(type, name, version,
 * parameters, arguments) and include this file; `version` is that of the loader's symbol. Functions that end in
 * `errcode_ret` use CREATE, and those with no parameter or no status ODD_CALL. Each is CALL unless it is defined
 * too. All are undefined again at the end. */
#ifndef CREATE
#define CREATE CALL
#endif
#ifndef ODD_CALL
#define ODD_CALL CALL
#endif

// clang-format off
CALL(cl_int, clGetPlatformIDs, "1.0", (cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms),
    (num_entries, platforms, num_platforms))
CALL(cl_int, clGetPlatformInfo, "1.0", (cl_platform_id platform, cl_platform_info name, size_t size, void *value, size_t
    *size_ret), (platform, name, size, value, size_ret))
CALL(cl_int, clGetDeviceIDs, "1.0", (cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
    cl_device_id *devices, cl_uint *num_devices), (platform, device_type, num_entries, devices, num_devices))
CALL(cl_int, clGetDeviceInfo, "1.0", (cl_device_id device, cl_device_info name, size_t size, void *value, size_t
    *size_ret), (device, name, size, value, size_ret))
CREATE(cl_context, clCreateContext, "1.0", (const cl_context_properties *properties, cl_uint num_devices, const
    cl_device_id *devices, void (*pfn_notify)(const char *, const void *, size_t, void *), void *user_data, cl_int
    *errcode_ret), (properties, num_devices, devices, pfn_notify, user_data, errcode_ret))
CREATE(cl_context, clCreateContextFromType, "1.0", (const cl_context_properties *properties, cl_device_type device_type,
    void (*pfn_notify)(const char *, const void *, size_t, void *), void *user_data, cl_int *errcode_ret), (properties,
    device_type, pfn_notify, user_data, errcode_ret))
CALL(cl_int, clRetainContext, "1.0", (cl_context context), (context))
CALL(cl_int, clReleaseContext, "1.0", (cl_context context), (context))
CALL(cl_int, clGetContextInfo, "1.0", (cl_context context, cl_context_info name, size_t size, void *value, size_t
    *size_ret), (context, name, size, value, size_ret))
CREATE(cl_command_queue, clCreateCommandQueue, "1.0", (cl_context context, cl_device_id device,
    cl_command_queue_properties properties, cl_int *errcode_ret), (context, device, properties, errcode_ret))
CALL(cl_int, clRetainCommandQueue, "1.0", (cl_command_queue queue), (queue))
CALL(cl_int, clReleaseCommandQueue, "1.0", (cl_command_queue queue), (queue))
CALL(cl_int, clGetCommandQueueInfo, "1.0", (cl_command_queue queue, cl_command_queue_info name, size_t size, void
    *value, size_t *size_ret), (queue, name, size, value, size_ret))
CALL(cl_int, clSetCommandQueueProperty, "1.0", (cl_command_queue queue, cl_command_queue_properties properties, cl_bool
    enable, cl_command_queue_properties *old_properties), (queue, properties, enable, old_properties))
CREATE(cl_mem, clCreateBuffer, "1.0", (cl_context context, cl_mem_flags flags, size_t size, void *host_ptr, cl_int
    *errcode_ret), (context, flags, size, host_ptr, errcode_ret))
CREATE(cl_mem, clCreateImage2D, "1.0", (cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
    size_t image_width, size_t image_height, size_t image_row_pitch, void *host_ptr, cl_int *errcode_ret), (context,
    flags, image_format, image_width, image_height, image_row_pitch, host_ptr, errcode_ret))
CREATE(cl_mem, clCreateImage3D, "1.0", (cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
    size_t image_width, size_t image_height, size_t image_depth, size_t image_row_pitch, size_t image_slice_pitch, void
    *host_ptr, cl_int *errcode_ret), (context, flags, image_format, image_width, image_height, image_depth,
    image_row_pitch, image_slice_pitch, host_ptr, errcode_ret))
CALL(cl_int, clRetainMemObject, "1.0", (cl_mem memobj), (memobj))
CALL(cl_int, clReleaseMemObject, "1.0", (cl_mem memobj), (memobj))
CALL(cl_int, clGetSupportedImageFormats, "1.0", (cl_context context, cl_mem_flags flags, cl_mem_object_type image_type,
    cl_uint num_entries, cl_image_format *image_formats, cl_uint *num_image_formats), (context, flags, image_type,
    num_entries, image_formats, num_image_formats))
CALL(cl_int, clGetMemObjectInfo, "1.0", (cl_mem memobj, cl_mem_info name, size_t size, void *value, size_t *size_ret),
    (memobj, name, size, value, size_ret))
CALL(cl_int, clGetImageInfo, "1.0", (cl_mem image, cl_image_info name, size_t size, void *value, size_t *size_ret),
    (image, name, size, value, size_ret))
CREATE(cl_sampler, clCreateSampler, "1.0", (cl_context context, cl_bool normalized_coords, cl_addressing_mode
    addressing_mode, cl_filter_mode filter_mode, cl_int *errcode_ret), (context, normalized_coords, addressing_mode,
    filter_mode, errcode_ret))
CALL(cl_int, clRetainSampler, "1.0", (cl_sampler sampler), (sampler))
CALL(cl_int, clReleaseSampler, "1.0", (cl_sampler sampler), (sampler))
CALL(cl_int, clGetSamplerInfo, "1.0", (cl_sampler sampler, cl_sampler_info name, size_t size, void *value, size_t
    *size_ret), (sampler, name, size, value, size_ret))
CREATE(cl_program, clCreateProgramWithSource, "1.0", (cl_context context, cl_uint count, const char **strings, const
    size_t *lengths, cl_int *errcode_ret), (context, count, strings, lengths, errcode_ret))
CREATE(cl_program, clCreateProgramWithBinary, "1.0", (cl_context context, cl_uint num_devices, const cl_device_id
    *device_list, const size_t *lengths, const unsigned char **binaries, cl_int *binary_status, cl_int *errcode_ret),
    (context, num_devices, device_list, lengths, binaries, binary_status, errcode_ret))
CALL(cl_int, clRetainProgram, "1.0", (cl_program program), (program))
CALL(cl_int, clReleaseProgram, "1.0", (cl_program program), (program))
CALL(cl_int, clBuildProgram, "1.0", (cl_program program, cl_uint num_devices, const cl_device_id *device_list, const
    char *options, void (*pfn_notify)(cl_program, void *), void *user_data), (program, num_devices, device_list,
    options, pfn_notify, user_data))
ODD_CALL(cl_int, clUnloadCompiler, "1.0", (void), ())
CALL(cl_int, clGetProgramInfo, "1.0", (cl_program program, cl_program_info name, size_t size, void *value, size_t
    *size_ret), (program, name, size, value, size_ret))
CALL(cl_int, clGetProgramBuildInfo, "1.0", (cl_program program, cl_device_id device, cl_program_build_info name, size_t
    size, void *value, size_t *size_ret), (program, device, name, size, value, size_ret))
CREATE(cl_kernel, clCreateKernel, "1.0", (cl_program program, const char *kernel_name, cl_int *errcode_ret), (program,
    kernel_name, errcode_ret))
CALL(cl_int, clCreateKernelsInProgram, "1.0", (cl_program program, cl_uint num_kernels, cl_kernel *kernels, cl_uint
    *num_kernels_ret), (program, num_kernels, kernels, num_kernels_ret))
CALL(cl_int, clRetainKernel, "1.0", (cl_kernel kernel), (kernel))
CALL(cl_int, clReleaseKernel, "1.0", (cl_kernel kernel), (kernel))
CALL(cl_int, clSetKernelArg, "1.0", (cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value),
    (kernel, arg_index, arg_size, arg_value))
CALL(cl_int, clGetKernelInfo, "1.0", (cl_kernel kernel, cl_kernel_info name, size_t size, void *value, size_t
    *size_ret), (kernel, name, size, value, size_ret))
CALL(cl_int, clGetKernelWorkGroupInfo, "1.0", (cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
    size_t size, void *value, size_t *size_ret), (kernel, device, name, size, value, size_ret))
CALL(cl_int, clWaitForEvents, "1.0", (cl_uint num_events, const cl_event *event_list), (num_events, event_list))
CALL(cl_int, clGetEventInfo, "1.0", (cl_event event, cl_event_info name, size_t size, void *value, size_t *size_ret),
    (event, name, size, value, size_ret))
CALL(cl_int, clRetainEvent, "1.0", (cl_event event), (event))
CALL(cl_int, clReleaseEvent, "1.0", (cl_event event), (event))
CALL(cl_int, clGetEventProfilingInfo, "1.0", (cl_event event, cl_profiling_info name, size_t size, void *value, size_t
    *size_ret), (event, name, size, value, size_ret))
CALL(cl_int, clFlush, "1.0", (cl_command_queue queue), (queue))
CALL(cl_int, clFinish, "1.0", (cl_command_queue queue), (queue))
CALL(cl_int, clEnqueueReadBuffer, "1.0", (cl_command_queue queue, cl_mem buffer, cl_bool blocking_read, size_t offset,
    size_t size, void *ptr, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue, buffer,
    blocking_read, offset, size, ptr, wait_count, wait_list, event))
CALL(cl_int, clEnqueueWriteBuffer, "1.0", (cl_command_queue queue, cl_mem buffer, cl_bool blocking_write, size_t offset,
    size_t size, const void *ptr, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue, buffer,
    blocking_write, offset, size, ptr, wait_count, wait_list, event))
CALL(cl_int, clEnqueueCopyBuffer, "1.0", (cl_command_queue queue, cl_mem src_buffer, cl_mem dst_buffer, size_t
    src_offset, size_t dst_offset, size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue,
    src_buffer, dst_buffer, src_offset, dst_offset, size, wait_count, wait_list, event))
CALL(cl_int, clEnqueueReadImage, "1.0", (cl_command_queue queue, cl_mem image, cl_bool blocking_read, const size_t
    *origin, const size_t *region, size_t row_pitch, size_t slice_pitch, void *ptr, cl_uint wait_count, const cl_event
    *wait_list, cl_event *event), (queue, image, blocking_read, origin, region, row_pitch, slice_pitch, ptr, wait_count,
    wait_list, event))
CALL(cl_int, clEnqueueWriteImage, "1.0", (cl_command_queue queue, cl_mem image, cl_bool blocking_write, const size_t
    *origin, const size_t *region, size_t input_row_pitch, size_t input_slice_pitch, const void *ptr, cl_uint
    wait_count, const cl_event *wait_list, cl_event *event), (queue, image, blocking_write, origin, region,
    input_row_pitch, input_slice_pitch, ptr, wait_count, wait_list, event))
CALL(cl_int, clEnqueueCopyImage, "1.0", (cl_command_queue queue, cl_mem src_image, cl_mem dst_image, const size_t
    *src_origin, const size_t *dst_origin, const size_t *region, cl_uint wait_count, const cl_event *wait_list, cl_event
    *event), (queue, src_image, dst_image, src_origin, dst_origin, region, wait_count, wait_list, event))
CALL(cl_int, clEnqueueCopyImageToBuffer, "1.0", (cl_command_queue queue, cl_mem src_image, cl_mem dst_buffer, const
    size_t *src_origin, const size_t *region, size_t dst_offset, cl_uint wait_count, const cl_event *wait_list, cl_event
    *event), (queue, src_image, dst_buffer, src_origin, region, dst_offset, wait_count, wait_list, event))
CALL(cl_int, clEnqueueCopyBufferToImage, "1.0", (cl_command_queue queue, cl_mem src_buffer, cl_mem dst_image, size_t
    src_offset, const size_t *dst_origin, const size_t *region, cl_uint wait_count, const cl_event *wait_list, cl_event
    *event), (queue, src_buffer, dst_image, src_offset, dst_origin, region, wait_count, wait_list, event))
CREATE(void *, clEnqueueMapBuffer, "1.0", (cl_command_queue queue, cl_mem buffer, cl_bool blocking_map, cl_map_flags
    map_flags, size_t offset, size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event, cl_int
    *errcode_ret), (queue, buffer, blocking_map, map_flags, offset, size, wait_count, wait_list, event, errcode_ret))
CREATE(void *, clEnqueueMapImage, "1.0", (cl_command_queue queue, cl_mem image, cl_bool blocking_map, cl_map_flags
    map_flags, const size_t *origin, const size_t *region, size_t *image_row_pitch, size_t *image_slice_pitch, cl_uint
    wait_count, const cl_event *wait_list, cl_event *event, cl_int *errcode_ret), (queue, image, blocking_map,
    map_flags, origin, region, image_row_pitch, image_slice_pitch, wait_count, wait_list, event, errcode_ret))
CALL(cl_int, clEnqueueUnmapMemObject, "1.0", (cl_command_queue queue, cl_mem memobj, void *mapped_ptr, cl_uint
    wait_count, const cl_event *wait_list, cl_event *event), (queue, memobj, mapped_ptr, wait_count, wait_list, event))
CALL(cl_int, clEnqueueNDRangeKernel, "1.0", (cl_command_queue queue, cl_kernel kernel, cl_uint work_dim, const size_t
    *global_work_offset, const size_t *global_work_size, const size_t *local_work_size, cl_uint wait_count, const
    cl_event *wait_list, cl_event *event), (queue, kernel, work_dim, global_work_offset, global_work_size,
    local_work_size, wait_count, wait_list, event))
CALL(cl_int, clEnqueueTask, "1.0", (cl_command_queue queue, cl_kernel kernel, cl_uint wait_count, const cl_event
    *wait_list, cl_event *event), (queue, kernel, wait_count, wait_list, event))
CALL(cl_int, clEnqueueNativeKernel, "1.0", (cl_command_queue queue, void (*user_func)(void *), void *args, size_t
    cb_args, cl_uint num_mem_objects, const cl_mem *mem_list, const void **args_mem_loc, cl_uint wait_count, const
    cl_event *wait_list, cl_event *event), (queue, user_func, args, cb_args, num_mem_objects, mem_list, args_mem_loc,
    wait_count, wait_list, event))
CALL(cl_int, clEnqueueMarker, "1.0", (cl_command_queue queue, cl_event *event), (queue, event))
CALL(cl_int, clEnqueueWaitForEvents, "1.0", (cl_command_queue queue, cl_uint num_events, const cl_event *event_list),
    (queue, num_events, event_list))
CALL(cl_int, clEnqueueBarrier, "1.0", (cl_command_queue queue), (queue))
ODD_CALL(void *, clGetExtensionFunctionAddress, "1.0", (const char *func_name), (func_name))
CREATE(cl_mem, clCreateFromGLBuffer, "1.0", (cl_context context, cl_mem_flags flags, cl_GLuint bufobj, cl_int
    *errcode_ret), (context, flags, bufobj, errcode_ret))
CREATE(cl_mem, clCreateFromGLTexture2D, "1.0", (cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint
    miplevel, cl_GLuint texture, cl_int *errcode_ret), (context, flags, target, miplevel, texture, errcode_ret))
CREATE(cl_mem, clCreateFromGLTexture3D, "1.0", (cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint
    miplevel, cl_GLuint texture, cl_int *errcode_ret), (context, flags, target, miplevel, texture, errcode_ret))
CREATE(cl_mem, clCreateFromGLRenderbuffer, "1.0", (cl_context context, cl_mem_flags flags, cl_GLuint renderbuffer,
    cl_int *errcode_ret), (context, flags, renderbuffer, errcode_ret))
CALL(cl_int, clGetGLObjectInfo, "1.0", (cl_mem memobj, cl_gl_object_type *gl_object_type, cl_GLuint *gl_object_name),
    (memobj, gl_object_type, gl_object_name))
CALL(cl_int, clGetGLTextureInfo, "1.0", (cl_mem memobj, cl_gl_texture_info name, size_t size, void *value, size_t
    *size_ret), (memobj, name, size, value, size_ret))
CALL(cl_int, clEnqueueAcquireGLObjects, "1.0", (cl_command_queue queue, cl_uint num_objects, const cl_mem *mem_objects,
    cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue, num_objects, mem_objects, wait_count,
    wait_list, event))
CALL(cl_int, clEnqueueReleaseGLObjects, "1.0", (cl_command_queue queue, cl_uint num_objects, const cl_mem *mem_objects,
    cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue, num_objects, mem_objects, wait_count,
    wait_list, event))
CALL(cl_int, clGetGLContextInfoKHR, "1.0", (const cl_context_properties *properties, cl_gl_context_info name, size_t
    size, void *value, size_t *size_ret), (properties, name, size, value, size_ret))
CALL(cl_int, clSetEventCallback, "1.1", (cl_event event, cl_int command_exec_callback_type, void (*pfn_notify)(cl_event,
    cl_int, void *), void *user_data), (event, command_exec_callback_type, pfn_notify, user_data))
CREATE(cl_mem, clCreateSubBuffer, "1.1", (cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type buffer_create_type,
    const void *buffer_create_info, cl_int *errcode_ret), (buffer, flags, buffer_create_type, buffer_create_info,
    errcode_ret))
CALL(cl_int, clSetMemObjectDestructorCallback, "1.1", (cl_mem memobj, void (*pfn_notify)(cl_mem, void *), void
    *user_data), (memobj, pfn_notify, user_data))
CREATE(cl_event, clCreateUserEvent, "1.1", (cl_context context, cl_int *errcode_ret), (context, errcode_ret))
CALL(cl_int, clSetUserEventStatus, "1.1", (cl_event event, cl_int execution_status), (event, execution_status))
CALL(cl_int, clEnqueueReadBufferRect, "1.1", (cl_command_queue queue, cl_mem buffer, cl_bool blocking_read, const size_t
    *buffer_origin, const size_t *host_origin, const size_t *region, size_t buffer_row_pitch, size_t buffer_slice_pitch,
    size_t host_row_pitch, size_t host_slice_pitch, void *ptr, cl_uint wait_count, const cl_event *wait_list, cl_event
    *event), (queue, buffer, blocking_read, buffer_origin, host_origin, region, buffer_row_pitch, buffer_slice_pitch,
    host_row_pitch, host_slice_pitch, ptr, wait_count, wait_list, event))
CALL(cl_int, clEnqueueWriteBufferRect, "1.1", (cl_command_queue queue, cl_mem buffer, cl_bool blocking_write, const
    size_t *buffer_origin, const size_t *host_origin, const size_t *region, size_t buffer_row_pitch, size_t
    buffer_slice_pitch, size_t host_row_pitch, size_t host_slice_pitch, const void *ptr, cl_uint wait_count, const
    cl_event *wait_list, cl_event *event), (queue, buffer, blocking_write, buffer_origin, host_origin, region,
    buffer_row_pitch, buffer_slice_pitch, host_row_pitch, host_slice_pitch, ptr, wait_count, wait_list, event))
CALL(cl_int, clEnqueueCopyBufferRect, "1.1", (cl_command_queue queue, cl_mem src_buffer, cl_mem dst_buffer, const size_t
    *src_origin, const size_t *dst_origin, const size_t *region, size_t src_row_pitch, size_t src_slice_pitch, size_t
    dst_row_pitch, size_t dst_slice_pitch, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue,
    src_buffer, dst_buffer, src_origin, dst_origin, region, src_row_pitch, src_slice_pitch, dst_row_pitch,
    dst_slice_pitch, wait_count, wait_list, event))
CALL(cl_int, clCreateSubDevicesEXT, "1.1", (cl_device_id in_device, const cl_device_partition_property_ext *properties,
    cl_uint num_entries, cl_device_id *out_devices, cl_uint *num_devices), (in_device, properties, num_entries,
    out_devices, num_devices))
CALL(cl_int, clRetainDeviceEXT, "1.1", (cl_device_id device), (device))
CALL(cl_int, clReleaseDeviceEXT, "1.1", (cl_device_id device), (device))
CREATE(cl_event, clCreateEventFromGLsyncKHR, "1.1", (cl_context context, cl_GLsync sync, cl_int *errcode_ret), (context,
    sync, errcode_ret))
CALL(cl_int, clCreateSubDevices, "1.2", (cl_device_id in_device, const cl_device_partition_property *properties, cl_uint
    num_devices, cl_device_id *out_devices, cl_uint *num_devices_ret), (in_device, properties, num_devices, out_devices,
    num_devices_ret))
CALL(cl_int, clRetainDevice, "1.2", (cl_device_id device), (device))
CALL(cl_int, clReleaseDevice, "1.2", (cl_device_id device), (device))
CREATE(cl_mem, clCreateImage, "1.2", (cl_context context, cl_mem_flags flags, const cl_image_format *image_format, const
    cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret), (context, flags, image_format, image_desc,
    host_ptr, errcode_ret))
CREATE(cl_program, clCreateProgramWithBuiltInKernels, "1.2", (cl_context context, cl_uint num_devices, const
    cl_device_id *device_list, const char *kernel_names, cl_int *errcode_ret), (context, num_devices, device_list,
    kernel_names, errcode_ret))
CALL(cl_int, clCompileProgram, "1.2", (cl_program program, cl_uint num_devices, const cl_device_id *device_list, const
    char *options, cl_uint num_input_headers, const cl_program *input_headers, const char **header_include_names, void
    (*pfn_notify)(cl_program, void *), void *user_data), (program, num_devices, device_list, options, num_input_headers,
    input_headers, header_include_names, pfn_notify, user_data))
CREATE(cl_program, clLinkProgram, "1.2", (cl_context context, cl_uint num_devices, const cl_device_id *device_list,
    const char *options, cl_uint num_input_programs, const cl_program *input_programs, void (*pfn_notify)(cl_program,
    void *), void *user_data, cl_int *errcode_ret), (context, num_devices, device_list, options, num_input_programs,
    input_programs, pfn_notify, user_data, errcode_ret))
CALL(cl_int, clUnloadPlatformCompiler, "1.2", (cl_platform_id platform), (platform))
CALL(cl_int, clGetKernelArgInfo, "1.2", (cl_kernel kernel, cl_uint arg_indx, cl_kernel_arg_info name, size_t size, void
    *value, size_t *size_ret), (kernel, arg_indx, name, size, value, size_ret))
CALL(cl_int, clEnqueueFillBuffer, "1.2", (cl_command_queue queue, cl_mem buffer, const void *pattern, size_t
    pattern_size, size_t offset, size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue,
    buffer, pattern, pattern_size, offset, size, wait_count, wait_list, event))
CALL(cl_int, clEnqueueFillImage, "1.2", (cl_command_queue queue, cl_mem image, const void *fill_color, const size_t
    *origin, const size_t *region, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue, image,
    fill_color, origin, region, wait_count, wait_list, event))
CALL(cl_int, clEnqueueMigrateMemObjects, "1.2", (cl_command_queue queue, cl_uint num_mem_objects, const cl_mem
    *mem_objects, cl_mem_migration_flags flags, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue,
    num_mem_objects, mem_objects, flags, wait_count, wait_list, event))
CALL(cl_int, clEnqueueMarkerWithWaitList, "1.2", (cl_command_queue queue, cl_uint wait_count, const cl_event *wait_list,
    cl_event *event), (queue, wait_count, wait_list, event))
CALL(cl_int, clEnqueueBarrierWithWaitList, "1.2", (cl_command_queue queue, cl_uint wait_count, const cl_event
    *wait_list, cl_event *event), (queue, wait_count, wait_list, event))
ODD_CALL(void *, clGetExtensionFunctionAddressForPlatform, "1.2", (cl_platform_id platform, const char *func_name),
    (platform, func_name))
CREATE(cl_mem, clCreateFromGLTexture, "1.2", (cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint
    miplevel, cl_GLuint texture, cl_int *errcode_ret), (context, flags, target, miplevel, texture, errcode_ret))
CREATE(cl_mem, clCreateFromEGLImageKHR, "1.0", (cl_context context, CLeglDisplayKHR egldisplay, CLeglImageKHR eglimage,
    cl_mem_flags flags, const cl_egl_image_properties_khr *properties, cl_int *errcode_ret), (context, egldisplay,
    eglimage, flags, properties, errcode_ret))
CALL(cl_int, clEnqueueAcquireEGLObjectsKHR, "1.0", (cl_command_queue queue, cl_uint num_objects, const cl_mem
    *mem_objects, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue, num_objects, mem_objects,
    wait_count, wait_list, event))
CALL(cl_int, clEnqueueReleaseEGLObjectsKHR, "1.0", (cl_command_queue queue, cl_uint num_objects, const cl_mem
    *mem_objects, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue, num_objects, mem_objects,
    wait_count, wait_list, event))
CREATE(cl_event, clCreateEventFromEGLSyncKHR, "1.0", (cl_context context, CLeglSyncKHR sync, CLeglDisplayKHR display,
    cl_int *errcode_ret), (context, sync, display, errcode_ret))
CREATE(cl_command_queue, clCreateCommandQueueWithProperties, "2.0", (cl_context context, cl_device_id device, const
    cl_queue_properties *properties, cl_int *errcode_ret), (context, device, properties, errcode_ret))
CREATE(cl_mem, clCreatePipe, "2.0", (cl_context context, cl_mem_flags flags, cl_uint pipe_packet_size, cl_uint
    pipe_max_packets, const cl_pipe_properties *properties, cl_int *errcode_ret), (context, flags, pipe_packet_size,
    pipe_max_packets, properties, errcode_ret))
CALL(cl_int, clGetPipeInfo, "2.0", (cl_mem pipe, cl_pipe_info name, size_t size, void *value, size_t *size_ret), (pipe,
    name, size, value, size_ret))
ODD_CALL(void *, clSVMAlloc, "2.0", (cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment), (context,
    flags, size, alignment))
ODD_CALL(void, clSVMFree, "2.0", (cl_context context, void *svm_pointer), (context, svm_pointer))
CALL(cl_int, clEnqueueSVMFree, "2.0", (cl_command_queue queue, cl_uint num_svm_pointers, void *svm_pointers[], void
    (*pfn_free_func)(cl_command_queue, cl_uint, void **, void *), void *user_data, cl_uint wait_count, const cl_event
    *wait_list, cl_event *event), (queue, num_svm_pointers, svm_pointers, pfn_free_func, user_data, wait_count,
    wait_list, event))
CALL(cl_int, clEnqueueSVMMemcpy, "2.0", (cl_command_queue queue, cl_bool blocking_copy, void *dst_ptr, const void
    *src_ptr, size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue, blocking_copy,
    dst_ptr, src_ptr, size, wait_count, wait_list, event))
CALL(cl_int, clEnqueueSVMMemFill, "2.0", (cl_command_queue queue, void *svm_ptr, const void *pattern, size_t
    pattern_size, size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue, svm_ptr,
    pattern, pattern_size, size, wait_count, wait_list, event))
CALL(cl_int, clEnqueueSVMMap, "2.0", (cl_command_queue queue, cl_bool blocking_map, cl_map_flags flags, void *svm_ptr,
    size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue, blocking_map, flags, svm_ptr,
    size, wait_count, wait_list, event))
CALL(cl_int, clEnqueueSVMUnmap, "2.0", (cl_command_queue queue, void *svm_ptr, cl_uint wait_count, const cl_event
    *wait_list, cl_event *event), (queue, svm_ptr, wait_count, wait_list, event))
CREATE(cl_sampler, clCreateSamplerWithProperties, "2.0", (cl_context context, const cl_sampler_properties
    *sampler_properties, cl_int *errcode_ret), (context, sampler_properties, errcode_ret))
CALL(cl_int, clSetKernelArgSVMPointer, "2.0", (cl_kernel kernel, cl_uint arg_index, const void *arg_value), (kernel,
    arg_index, arg_value))
CALL(cl_int, clSetKernelExecInfo, "2.0", (cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value),
    (kernel, name, size, value))
CALL(cl_int, clGetKernelSubGroupInfoKHR, "2.0", (cl_kernel in_kernel, cl_device_id in_device, cl_kernel_sub_group_info
    name, size_t input_value_size, const void *input_value, size_t size, void *value, size_t *size_ret), (in_kernel,
    in_device, name, input_value_size, input_value, size, value, size_ret))
CREATE(cl_kernel, clCloneKernel, "2.1", (cl_kernel source_kernel, cl_int *errcode_ret), (source_kernel, errcode_ret))
CREATE(cl_program, clCreateProgramWithIL, "2.1", (cl_context context, const void *il, size_t length, cl_int
    *errcode_ret), (context, il, length, errcode_ret))
CALL(cl_int, clEnqueueSVMMigrateMem, "2.1", (cl_command_queue queue, cl_uint num_svm_pointers, const void
    **svm_pointers, const size_t *sizes, cl_mem_migration_flags flags, cl_uint wait_count, const cl_event *wait_list,
    cl_event *event), (queue, num_svm_pointers, svm_pointers, sizes, flags, wait_count, wait_list, event))
CALL(cl_int, clGetDeviceAndHostTimer, "2.1", (cl_device_id device, cl_ulong *device_timestamp, cl_ulong
    *host_timestamp), (device, device_timestamp, host_timestamp))
CALL(cl_int, clGetHostTimer, "2.1", (cl_device_id device, cl_ulong *host_timestamp), (device, host_timestamp))
CALL(cl_int, clGetKernelSubGroupInfo, "2.1", (cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name,
    size_t input_value_size, const void *input_value, size_t size, void *value, size_t *size_ret), (kernel, device,
    name, input_value_size, input_value, size, value, size_ret))
CALL(cl_int, clSetDefaultDeviceCommandQueue, "2.1", (cl_context context, cl_device_id device, cl_command_queue queue),
    (context, device, queue))
CALL(cl_int, clSetProgramReleaseCallback, "2.2", (cl_program program, void (*pfn_notify)(cl_program, void *), void
    *user_data), (program, pfn_notify, user_data))
CALL(cl_int, clSetProgramSpecializationConstant, "2.2", (cl_program program, cl_uint spec_id, size_t spec_size, const
    void *spec_value), (program, spec_id, spec_size, spec_value))
CREATE(cl_mem, clCreateBufferWithProperties, "3.0", (cl_context context, const cl_mem_properties *properties,
    cl_mem_flags flags, size_t size, void *host_ptr, cl_int *errcode_ret), (context, properties, flags, size, host_ptr,
    errcode_ret))
CREATE(cl_mem, clCreateImageWithProperties, "3.0", (cl_context context, const cl_mem_properties *properties,
    cl_mem_flags flags, const cl_image_format *image_format, const cl_image_desc *image_desc, void *host_ptr, cl_int
    *errcode_ret), (context, properties, flags, image_format, image_desc, host_ptr, errcode_ret))
CALL(cl_int, clSetContextDestructorCallback, "3.0", (cl_context context, void (*pfn_notify)(cl_context, void*), void
    *user_data), (context, pfn_notify, user_data))
// clang-format on

#undef CALL
#undef CREATE
#undef ODD_CALL
