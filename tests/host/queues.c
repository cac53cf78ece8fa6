/* Scenarios: many launches in flight, and launches from callbacks. */
#include "tests/host/scene.h"

#include <semaphore.h>
#include <sys/resource.h>

enum { LAUNCHES = 60, LARGE = 1 << 20 };

/* Its index comes from memory, so each launch needs a shadow of all of `out`. */
static const char scatter_source[] = "kernel void step_up(global int *out, global const int *in) {\n"
                                     "    out[in[get_global_id(0)]] = get_global_id(0) + 1;\n"
                                     "}\n";

/* Each launch has its own part of one large buffer, as far as the host can tell, and none starts before all are
 * enqueued. The argument is "in-order", "chained", "together" (behind one user event) or "apart" (each behind its own,
 * and those are set last to first). Prints the peak of memory in KiB. */
SCENARIO(in_flight) {
    bool apart = !strcmp(argument, "apart"), chained = !strcmp(argument, "chained");
    struct scene scene = scene_open(0, strcmp(argument, "in-order") != 0 ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
    cl_program program = make_program(&scene, scatter_source);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = make_kernel(&scene, program);
    cl_event gates[LAUNCHES], done[LAUNCHES];
    cl_mem outs[LAUNCHES];
    for (int i = 0; i < LAUNCHES; i++) {
        gates[i] = apart || !i ? clCreateUserEvent(scene.context, NULL) : NULL;
        outs[i] = clCreateBuffer(scene.context, CL_MEM_USE_HOST_PTR, LARGE * sizeof(cl_int),
                                 calloc(LARGE, sizeof(cl_int)), NULL);
        OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &outs[i]));
        launch(&scene, kernel, chained && i ? done[i - 1] : gates[apart ? i : 0], &done[i]);
    }
    for (int i = LAUNCHES; i--;) {
        if (!gates[i]) continue;
        OK(clSetUserEventStatus(gates[i], CL_COMPLETE));
        OK(clWaitForEvents(1, &done[i]));
    }
    OK(clFinish(scene.queue));
    for (int i = 0; i < LAUNCHES; i++) {
        scene.out = outs[i];
        expect_step(&scene, 1);
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", usage.ru_maxrss);
}

/* The first launch waits, through SVM, for the second, which is on another device. */
SCENARIO(signalling) {
    struct scene scene = scene_open(0, 0);
    cl_device_id devices[2];
    OK(clGetContextInfo(scene.context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL));
    cl_program program = make_program(&scene, "kernel void step_up(global int *out, global int *flag, int raises) {\n"
                                              "    atomic_or(flag, raises);\n"
                                              "    while (!atomic_or(flag, 0)) {}\n"
                                              "}\n");
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_int *flag = clSVMAlloc(scene.context, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, sizeof *flag, 0);
    *flag = 0;
    cl_command_queue queues[] = {scene.queue, clCreateCommandQueue(scene.context, devices[1], 0, NULL)};
    for (cl_int i = 0; i < 2; i++) {
        cl_kernel kernel = clCreateKernel(program, "step_up", NULL);
        OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), i ? &scene.in : &scene.out));
        OK(clSetKernelArgSVMPointer(kernel, 1, flag));
        OK(clSetKernelArg(kernel, 2, sizeof i, &i));
        OK(clEnqueueTask(queues[i], kernel, 0, NULL, NULL));
        OK(clFlush(queues[i]));
    }
    OK(clFinish(queues[0]));
    OK(clFinish(queues[1]));
}

struct errand {
    struct scene scene;
    cl_kernel kernel;
    sem_t done;
};

static void launch_in_callback(cl_event event, cl_int status, void *data) {
    (void)event, (void)status;
    struct errand *errand = data;
    launch(&errand->scene, errand->kernel, NULL, NULL);
    sem_post(&errand->done);
}

static void call_back(struct errand *errand) {
    cl_event gate = clCreateUserEvent(errand->scene.context, NULL), filled = NULL;
    OK(clEnqueueFillBuffer(errand->scene.queue, errand->scene.out, &(cl_int){0}, sizeof(cl_int), 0, BYTES, 1, &gate,
                           &filled));
    OK(clSetEventCallback(filled, CL_COMPLETE, launch_in_callback, errand));
    OK(clFlush(errand->scene.queue));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    sem_wait(&errand->done);
    expect_step(&errand->scene, 1);
}

/* A launch from a callback, one from the main thread, and one from a callback again. With an argument, the program has
 * a variable. */
SCENARIO(first_from_callback) {
    if (argument) step_with_variable();
    struct errand errand = {.scene = scene_open(0, 0)};
    errand.kernel = make_step(&errand.scene);
    sem_init(&errand.done, 0, 0);
    call_back(&errand);
    launch(&errand.scene, errand.kernel, NULL, NULL);
    call_back(&errand);
}
