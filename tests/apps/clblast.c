/* Calls six CLBlast routines and compares each result with a plain loop. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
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
enum { M = 67, N = 45, K = 53, LEN = 10007 };

static cl_context ctx;
static cl_command_queue q;

static float *values(size_t n) {
    static unsigned s = 1;
    float *p = malloc(n * sizeof *p);
    for (size_t i = 0; i < n; i++) p[i] = (float)((s = s * 1664525u + 1013904223u) >> 28) - 8;
    return p;
}
static cl_mem upload(void *p, size_t n) {
    cl_int e;
    cl_mem m = clCreateBuffer(ctx, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, n * 4, p, &e);
    OK(e);
    return m;
}
static void expect(const char *what, cl_mem m, const float *want, size_t n) {
    float *got = malloc(n * sizeof *got);
    OK(clEnqueueReadBuffer(q, m, CL_TRUE, 0, n * 4, got, 0, NULL, NULL));
    for (size_t i = 0; i < n; i++)
        if (!(fabsf(got[i] - want[i]) <= 1e-3f)) {
            fprintf(stderr, "%s[%zu] = %g, expected %g\n", what, i, got[i], want[i]);
            exit(1);
        }
    free(got);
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

    float *a = values(M * K), *b = values(K * N), *c = values(M * N);
    cl_mem A = upload(a, M * K), B = upload(b, K * N), C = upload(c, M * N);
    OK(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, M, N, K, 1, A, 0, K, B, 0, N, 1, C,
                    0, N, &q, NULL));
    for (int i = 0; i < M; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < K; k++) c[i * N + j] += a[i * K + k] * b[k * N + j];
    expect("gemm", C, c, M * N);

    float *v = values(K), *w = values(M);
    cl_mem V = upload(v, K), W = upload(w, M);
    OK(CLBlastSgemv(CLBlastLayoutRowMajor, CLBlastTransposeNo, M, K, 1, A, 0, K, V, 0, 1, 1, W, 0, 1, &q, NULL));
    for (int i = 0; i < M; i++)
        for (int k = 0; k < K; k++) w[i] += a[i * K + k] * v[k];
    expect("gemv", W, w, M);

    float *x = values(LEN), *y = values(LEN), dot = 0;
    x[7777] = 99;
    cl_mem X = upload(x, LEN), Y = upload(y, LEN), R = upload(&dot, 1);
    OK(CLBlastSdot(LEN, R, 0, X, 0, 1, Y, 0, 1, &q, NULL));
    for (int i = 0; i < LEN; i++) dot += x[i] * y[i];
    expect("dot", R, &dot, 1);

    OK(CLBlastSaxpy(LEN, 3, X, 0, 1, Y, 0, 1, &q, NULL));
    for (int i = 0; i < LEN; i++) y[i] += 3 * x[i];
    expect("axpy", Y, y, LEN);

    unsigned at;
    OK(CLBlastiSamax(LEN, R, 0, X, 0, 1, &q, NULL));
    OK(clEnqueueReadBuffer(q, R, CL_TRUE, 0, 4, &at, 0, NULL, NULL));
    OK(at != 7777);

    /* A lower triangle with a heavy diagonal, and the right-hand side of a known solution. */
    float *t = values(M * M), *solution = values(M), rhs[M] = {0};
    for (int i = 0; i < M; i++) {
        t[i * M + i] = 512;
        for (int j = 0; j <= i; j++) rhs[i] += t[i * M + j] * solution[j];
    }
    cl_mem T = upload(t, M * M), S = upload(rhs, M);
    OK(CLBlastStrsv(CLBlastLayoutRowMajor, CLBlastTriangleLower, CLBlastTransposeNo, CLBlastDiagonalNonUnit, M, T, 0, M,
                    S, 0, 1, &q, NULL));
    expect("trsv", S, solution, M);

    puts("clblast ok: gemm gemv dot axpy amax trsv");
    return 0;
}
