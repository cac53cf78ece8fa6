// Three tests of one kernel, on buffers from a pool. All pass without clsan, and two have a fault.
#define CL_TARGET_OPENCL_VERSION 200
#include "clsan_listener.h"

#include <CL/cl.h>

#include <vector>

static const char *source = R"(
kernel void scale(global float *values, float factor) {
    values[get_global_id(0)] *= factor;
})";

// Keeps buffers of 4 KiB for reuse. The two calls to clsan make up for what that would hide.
class Pool {
    std::vector<cl_mem> spare;

  public:
    cl_mem take(cl_context context, size_t size) {
        if (spare.empty()) spare.push_back(clCreateBuffer(context, CL_MEM_READ_WRITE, 4096, nullptr, nullptr));
        cl_mem buffer = spare.back();
        spare.pop_back();
        clsan_hand_out(buffer, size);
        return buffer;
    }

    void give_back(cl_mem buffer) {
        clsan_take_back(buffer);
        spare.push_back(buffer);
    }
};

class Scale : public testing::Test {
    static inline cl_context context;
    static inline cl_command_queue queue;
    static inline cl_kernel kernel;
    static inline Pool pool;

  protected:
    static void SetUpTestSuite() {
        cl_platform_id platform;
        cl_device_id device;
        ASSERT_EQ(clGetPlatformIDs(1, &platform, nullptr), CL_SUCCESS);
        ASSERT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), CL_SUCCESS);
        context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
        queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
        cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
        ASSERT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_SUCCESS);
        kernel = clCreateKernel(program, "scale", nullptr);
    }

    // The first of `count` ones, doubled by `items` work-items.
    static float doubled(size_t count, size_t items) {
        std::vector<float> values(count, 1);
        size_t size = count * sizeof(float);
        float factor = 2;
        cl_mem buffer = pool.take(context, size);
        clsan_name(buffer, "ones");
        clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, size, values.data(), 0, nullptr, nullptr);
        clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
        clSetKernelArg(kernel, 1, sizeof factor, &factor);
        clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr);
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, values.data(), 0, nullptr, nullptr);
        pool.give_back(buffer);
        return values[0];
    }
};

TEST_F(Scale, RoundedUp) { EXPECT_EQ(doubled(60, 64), 2); }
TEST_F(Scale, Exact) { EXPECT_EQ(doubled(64, 64), 2); }
TEST_F(Scale, OneTooMany) { EXPECT_EQ(doubled(63, 64), 2); }

int main(int count, char **words) {
    testing::InitGoogleTest(&count, words);
    testing::UnitTest::GetInstance()->listeners().Append(new ClsanListener);
    return RUN_ALL_TESTS();
}
