/* Stands for a driver unlike those that the tests have: its images are mipmapped, and it chooses a kernel's size of
 * sub-group by how much the kernel has to hold. */
#include "tests/support/layer.h"

static cl_int describe_image(cl_mem image, cl_image_info name, size_t size, void *value, size_t *size_ret) {
    cl_int status = layer_next.clGetImageInfo(image, name, size, value, size_ret);
    if (name == CL_IMAGE_NUM_MIP_LEVELS && value) *(cl_uint *)value = 2;
    return status;
}

static cl_int describe_sub_groups(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name,
                                  size_t input_size, const void *input, size_t size, void *value, size_t *size_ret) {
    cl_uint arguments = 0;
    layer_next.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof arguments, &arguments, NULL);
    cl_int status = layer_next.clGetKernelSubGroupInfo(kernel, device, name, input_size, input, size, value, size_ret);
    if (name == CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE && value && arguments > 2) *(size_t *)value /= 2;
    return status;
}

void layer_hook(cl_icd_dispatch *own) {
    own->clGetImageInfo = describe_image;
    own->clGetKernelSubGroupInfo = describe_sub_groups;
}
