/* Runs four clFFT plans and compares sampled bins with a direct Fourier sum. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clFFT.h>
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define OK(x)                                                                                                          \
    do {                                                                                                               \
        int e_ = (x);                                                                                                  \
        if (e_) {                                                                                                      \
            fprintf(stderr, "%s: error %d\n", #x, e_);                                                                 \
            exit(1);                                                                                                   \
        }                                                                                                              \
    } while (0)

static cl_context ctx;
static cl_command_queue q;

/* Complex transforms run in place; real ones run out of place and yield w/2+1 bins. */
static void transform(size_t w, size_t h, size_t batch, int real) {
    size_t len[2] = {w, h}, n = w * h, bins = real ? w / 2 + 1 : n, floats = n * batch * (real ? 1 : 2);
    float *in = malloc(floats * 4);
    float complex *out = malloc(bins * batch * 8);
    unsigned s = 1;
    for (size_t i = 0; i < floats; i++) in[i] = ((s = s * 1664525u + 1013904223u) >> 24) / 128.0f - 1;

    cl_int e;
    cl_mem src = clCreateBuffer(ctx, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, floats * 4, in, &e), dst = src;
    OK(e);
    clfftPlanHandle plan;
    OK(clfftCreateDefaultPlan(&plan, ctx, h > 1 ? CLFFT_2D : CLFFT_1D, len));
    OK(clfftSetPlanBatchSize(plan, batch));
    OK(clfftSetPlanDistance(plan, n, bins));
    if (real) {
        dst = clCreateBuffer(ctx, CL_MEM_READ_WRITE, bins * batch * 8, NULL, &e);
        OK(e);
        OK(clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED));
        OK(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
    }
    OK(clfftBakePlan(plan, 1, &q, NULL, NULL));
    OK(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &q, 0, NULL, NULL, &src, real ? &dst : NULL, NULL));
    OK(clEnqueueReadBuffer(q, dst, CL_TRUE, 0, bins * batch * 8, out, 0, NULL, NULL));

    for (size_t b = 0; b < batch; b++)
        for (size_t k = 0; k < bins; k += bins / 97 + 1) {
            double complex want = 0;
            for (size_t i = 0; i < n; i++) {
                size_t j = b * n + i;
                double turns = (double)(k % w * (i % w)) / w + (double)(k / w * (i / w)) / h;
                want += (real ? in[j] : in[2 * j] + I * in[2 * j + 1]) * cexp(-2 * M_PI * I * turns);
            }
            if (!(cabs(out[b * bins + k] - want) < 1e-4 * sqrt(n))) {
                fprintf(stderr, "%zux%zu: bin %zu of batch %zu is wrong\n", w, h, k, b);
                exit(1);
            }
        }
    OK(clfftDestroyPlan(&plan));
    if (real) clReleaseMemObject(dst);
    clReleaseMemObject(src);
    free(in);
    free(out);
}

int main(void) {
    cl_platform_id p;
    cl_device_id d;
    cl_int e;
    OK(clGetPlatformIDs(1, &p, NULL));
    OK(clGetDeviceIDs(p, CL_DEVICE_TYPE_ALL, 1, &d, NULL));
    ctx = clCreateContext(NULL, 1, &d, NULL, NULL, &e);
    OK(e);
    q = clCreateCommandQueue(ctx, d, 0, &e);
    OK(e);
    clfftSetupData setup;
    OK(clfftInitSetupData(&setup));
    OK(clfftSetup(&setup));
    transform(60, 1, 5, 0);
    transform(64, 32, 1, 0);
    transform(16384, 1, 1, 0);
    transform(128, 1, 3, 1);
    OK(clfftTeardown());
    puts("clfft ok: 60x5 64x32 16384 real128x3");
    return 0;
}
