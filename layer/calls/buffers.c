/* Wrappers of the calls that make and hold buffers, images and pipes. */
#include "layer/calls/calls.h"
#include "layer/commands/commands.h"
#include "layer/commands/endless.h"
#include "layer/launch/collect.h"
#include "layer/objects/memory.h"

/* Properties can tie a buffer to memory that another interface fills. */
static bool has_none(const cl_mem_properties *properties) { return !properties || !*properties; }

cl_mem wrap_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr, cl_int *errcode_ret) {
    cl_mem made = NULL;
    CREATE_WITH_ROOM(made, context, errcode_ret, driver.clCreateBuffer(context, flags, size, host_ptr, &status));
    return memory_add(made, true);
}

cl_mem wrap_clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                         size_t size, void *host_ptr, cl_int *errcode_ret) {
    cl_mem made = NULL;
    CREATE_WITH_ROOM(made, context, errcode_ret,
                     driver.clCreateBufferWithProperties(context, properties, flags, size, host_ptr, &status));
    return memory_add_with_properties(made, !has_none(properties));
}

cl_mem wrap_clCreateBufferWithPropertiesINTEL(const struct extensions *next, cl_context context,
                                              const cl_mem_properties_intel *properties, cl_mem_flags flags,
                                              size_t size, void *host_ptr, cl_int *errcode_ret) {
    cl_mem made = NULL;
    CREATE_WITH_ROOM(made, context, errcode_ret,
                     next->clCreateBufferWithPropertiesINTEL(context, properties, flags, size, host_ptr, &status));
    return memory_add_with_properties(made, !has_none(properties));
}

cl_mem wrap_clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                          const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret) {
    cl_mem made = NULL;
    CREATE_WITH_ROOM(made, context, errcode_ret,
                     driver.clCreateImage(context, flags, image_format, image_desc, host_ptr, &status));
    return memory_add(made, false);
}

cl_mem wrap_clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                        const cl_image_format *image_format, const cl_image_desc *image_desc,
                                        void *host_ptr, cl_int *errcode_ret) {
    cl_mem made = NULL;
    CREATE_WITH_ROOM(
        made, context, errcode_ret,
        driver.clCreateImageWithProperties(context, properties, flags, image_format, image_desc, host_ptr, &status));
    return memory_add(made, false);
}

cl_mem wrap_clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                            size_t image_width, size_t image_height, size_t image_row_pitch, void *host_ptr,
                            cl_int *errcode_ret) {
    cl_mem made = NULL;
    CREATE_WITH_ROOM(made, context, errcode_ret,
                     driver.clCreateImage2D(context, flags, image_format, image_width, image_height, image_row_pitch,
                                            host_ptr, &status));
    return memory_add(made, false);
}

cl_mem wrap_clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                            size_t image_width, size_t image_height, size_t image_depth, size_t image_row_pitch,
                            size_t image_slice_pitch, void *host_ptr, cl_int *errcode_ret) {
    cl_mem made = NULL;
    CREATE_WITH_ROOM(made, context, errcode_ret,
                     driver.clCreateImage3D(context, flags, image_format, image_width, image_height, image_depth,
                                            image_row_pitch, image_slice_pitch, host_ptr, &status));
    return memory_add(made, false);
}

cl_mem wrap_clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint pipe_packet_size, cl_uint pipe_max_packets,
                         const cl_pipe_properties *properties, cl_int *errcode_ret) {
    cl_mem made = NULL;
    CREATE_WITH_ROOM(made, context, errcode_ret,
                     driver.clCreatePipe(context, flags, pipe_packet_size, pipe_max_packets, properties, &status));
    return memory_add(made, false);
}

cl_mem wrap_clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type buffer_create_type,
                              const void *buffer_create_info, cl_int *errcode_ret) {
    return memory_add(driver.clCreateSubBuffer(buffer, flags, buffer_create_type, buffer_create_info, errcode_ret),
                      false);
}

cl_mem wrap_clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint bufobj, cl_int *errcode_ret) {
    return memory_add(driver.clCreateFromGLBuffer(context, flags, bufobj, errcode_ret), false);
}

cl_mem wrap_clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint miplevel,
                                  cl_GLuint texture, cl_int *errcode_ret) {
    return memory_add(driver.clCreateFromGLTexture(context, flags, target, miplevel, texture, errcode_ret), false);
}

cl_mem wrap_clCreateFromGLTexture2D(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint miplevel,
                                    cl_GLuint texture, cl_int *errcode_ret) {
    return memory_add(driver.clCreateFromGLTexture2D(context, flags, target, miplevel, texture, errcode_ret), false);
}

cl_mem wrap_clCreateFromGLTexture3D(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint miplevel,
                                    cl_GLuint texture, cl_int *errcode_ret) {
    return memory_add(driver.clCreateFromGLTexture3D(context, flags, target, miplevel, texture, errcode_ret), false);
}

cl_mem wrap_clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint renderbuffer,
                                       cl_int *errcode_ret) {
    return memory_add(driver.clCreateFromGLRenderbuffer(context, flags, renderbuffer, errcode_ret), false);
}

cl_mem wrap_clCreateFromEGLImageKHR(cl_context context, CLeglDisplayKHR egldisplay, CLeglImageKHR eglimage,
                                    cl_mem_flags flags, const cl_egl_image_properties_khr *properties,
                                    cl_int *errcode_ret) {
    return memory_add(driver.clCreateFromEGLImageKHR(context, egldisplay, eglimage, flags, properties, errcode_ret),
                      false);
}

cl_int wrap_clRetainMemObject(cl_mem memobj) {
    cl_int status = driver.clRetainMemObject(memobj);
    if (status == CL_SUCCESS) memory_hold(memobj);
    return status;
}

cl_int wrap_clReleaseMemObject(cl_mem memobj) {
    memory_drop(memobj);
    return driver.clReleaseMemObject(memobj);
}

struct destructor {
    void (*notify)(cl_mem, void *);
    void *data;
};

static void call_destructor(cl_mem memobj, void *data) {
    struct destructor destructor = *(struct destructor *)data;
    free(data);
    collect_enter_callback();
    /* It tells the application that the commands on this object have ended. */
    commands_forget_all();
    destructor.notify(memobj, destructor.data);
    endless_count_callback(-1);
    collect_leave_callback();
}

cl_int wrap_clSetMemObjectDestructorCallback(cl_mem memobj, void (*pfn_notify)(cl_mem, void *), void *user_data) {
    struct destructor *destructor = pfn_notify ? malloc(sizeof *destructor) : NULL;
    if (!destructor) return driver.clSetMemObjectDestructorCallback(memobj, pfn_notify, user_data);
    *destructor = (struct destructor){pfn_notify, user_data};
    cl_int status = driver.clSetMemObjectDestructorCallback(memobj, call_destructor, destructor);
    if (status == CL_SUCCESS) endless_count_callback(1);
    else free(destructor);
    return status;
}
