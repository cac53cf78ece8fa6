/* Wrappers of the calls that launch kernels. */
#include "layer/calls/calls.h"
#include "layer/commands/commands.h"
#include "layer/objects/written.h"
#include "layer/pipeline/pipeline.h"

cl_int wrap_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint work_dim,
                                   const size_t *global_work_offset, const size_t *global_work_size,
                                   const size_t *local_work_size, cl_uint wait_count, const cl_event *wait_list,
                                   cl_event *event) {
    return launch_run(&(struct launch_call){.queue = queue,
                                            .kernel = kernel,
                                            .dimensions = work_dim,
                                            .offset = global_work_offset,
                                            .global_size = global_work_size,
                                            .local_size = local_work_size,
                                            .wait_count = wait_count,
                                            .wait_list = wait_list,
                                            .event = event});
}

cl_int wrap_clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count, const cl_event *wait_list,
                          cl_event *event) {
    static const size_t one = 1;
    return launch_run(&(struct launch_call){.queue = queue,
                                            .kernel = kernel,
                                            .is_task = true,
                                            .dimensions = 1,
                                            .global_size = &one,
                                            .local_size = &one,
                                            .wait_count = wait_count,
                                            .wait_list = wait_list,
                                            .event = event});
}

cl_int wrap_clEnqueueNativeKernel(cl_command_queue queue, void (*user_func)(void *), void *args, size_t cb_args,
                                  cl_uint num_mem_objects, const cl_mem *mem_list, const void **args_mem_loc,
                                  cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
    /* The function may start before the call returns. */
    commands_forget_all();
    cl_int status = driver.clEnqueueNativeKernel(queue, user_func, args, cb_args, num_mem_objects, mem_list,
                                                 args_mem_loc, wait_count, wait_list, event);
    if (status == CL_SUCCESS)
        commands_add_host_function(&(struct request){queue, wait_count, wait_list, event, .may_stall = true});
    for (cl_uint i = 0; status == CL_SUCCESS && i < num_mem_objects; i++) {
        struct memory *memory = memory_find(mem_list[i]);
        if (memory) written_add(memory, 0, memory->size);
        record_release(memory);
    }
    return status;
}
