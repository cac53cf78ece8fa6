/* Someone else's layer: it says so at each launch that passes it. */
#include "tests/support/layer.h"

#include <stdio.h>

static cl_int announce(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                       const size_t *global_size, const size_t *local_size, cl_uint wait_count,
                       const cl_event *wait_list, cl_event *event) {
    puts("the other layer sees a launch");
    return layer_next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global_size, local_size, wait_count,
                                             wait_list, event);
}

void layer_hook(cl_icd_dispatch *own) { own->clEnqueueNDRangeKernel = announce; }
