/* oracle LIBRARY SCHEDULES: runs each job of the standard input under that many schedules, each in a process of its
 * own. A work-item is a coroutine. The first schedule runs each up to its next barrier, the second does so backwards,
 * and the others switch at random at accesses to shared memory. Each has its own garbage in unwritten memory.
 */
#include <dlfcn.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "oracle.h"

enum { STACK_SIZE = 1 << 16, MAX_GROUP = 1024, CPU_SECONDS = 20 };
typedef enum { READY, WAITING, DONE } State;

typedef struct {
    WorkItem item;
    State state;
    size_t local_id[3];
    uint64_t path; /* a hash of the calls that it is in */
    unsigned flags;
    uint64_t arguments; /* a hash of those of a copy or a wait */
    ucontext_t context;
    char stack[STACK_SIZE];
} Coroutine;

WorkItem *current;
static Coroutine coroutines[MAX_GROUP], *running;
static ucontext_t scheduler;
static Job job;
static size_t schedule, group_id[3];
static uint64_t values[MAX_ARGUMENTS], dice = 88172645463325252U;
static bool has_left_the_finite;
static void (*kernel)(const uint64_t *);

static uint64_t roll(void) {
    dice ^= dice << 13, dice ^= dice >> 7, dice ^= dice << 17;
    return dice;
}

_Noreturn void oracle_give_up(const char *why) {
    printf("undefined %s\n", why);
    fflush(stdout);
    _exit(0);
}

_Noreturn void oracle_trap(unsigned char check, unsigned line) {
    printf("trap %u %u\n", line, check);
    oracle_give_up("arithmetic");
}

void oracle_bad_index(void) { printf("index %u\n", current->line); }

uint64_t oracle_call(unsigned line, unsigned site) {
    uint64_t path = running->path;
    running->path = (path + site) * 1099511628211U;
    current->line = line;
    return path;
}

void oracle_return(uint64_t path) { running->path = path; }

size_t oracle_query(unsigned what, unsigned dimension) {
    unsigned d = dimension % 3;
    const size_t answers[] = {job.offset[d] + group_id[d] * job.local[d] + running->local_id[d],
                              running->local_id[d],
                              group_id[d],
                              job.offset[d],
                              job.global[d],
                              job.local[d],
                              job.global[d] / job.local[d],
                              job.dimensions};
    return dimension < 3 ? answers[what] : what >= 4;
}

static void suspend(State state) {
    running->state = state;
    swapcontext(&running->context, &scheduler);
}

void maybe_switch(void) {
    if (schedule >= 2 && roll() % 2) suspend(READY);
}

void oracle_barrier(unsigned flags) {
    running->flags = flags;
    running->arguments = 0;
    suspend(WAITING);
    current->barriers++;
    current->fences[0] += flags & 1;
    current->fences[1] += flags >> 1 & 1;
}

bool meet(uint64_t arguments) {
    running->flags = 0;
    running->arguments = arguments;
    suspend(WAITING);
    return running == coroutines;
}

void oracle_fence(bool releases, bool acquires) {
    printf("fence %zu %u %d %d\n", current->number, ++current->clock, releases, acquires);
}

void oracle_floats(const float *floats, size_t lanes, size_t apart, unsigned line) {
    for (const float *lane = floats; lane < floats + lanes; lane++) {
        float a = lane[0], b = lane[apart], result = lane[2 * apart];
        if (isnan(result) ? isnan(a) || isnan(b) : isfinite(result) || !isfinite(a) || !isfinite(b)) continue;
        printf("non-finite %u\n", line ? line : current->line);
        has_left_the_finite = true;
    }
}

/* Where nothing is rounded, a compiler's freedom to contract cannot show. An overflow counts as rounding. */
static void run_work_item(void) {
    feclearexcept(FE_ALL_EXCEPT);
    kernel(values);
    if (fetestexcept(FE_ALL_EXCEPT) && !has_left_the_finite) oracle_give_up("a float is rounded");
    suspend(DONE);
}

static void split(size_t number, const size_t *sizes, size_t *id) {
    for (int d = 0; d < 3; number /= sizes[d++]) id[d] = number % sizes[d];
}

static void start_work_item(size_t group, size_t index, size_t count) {
    Coroutine *coroutine = &coroutines[index];
    coroutine->item = (WorkItem){.number = group * count + index, .group = group};
    coroutine->state = READY;
    coroutine->path = 0;
    split(index, job.local, coroutine->local_id);
    getcontext(&coroutine->context);
    coroutine->context.uc_stack = (stack_t){.ss_sp = coroutine->stack, .ss_size = STACK_SIZE};
    makecontext(&coroutine->context, run_work_item, 0);
}

static void run_until_all_wait(size_t count) {
    for (bool any = true; any;) {
        any = false;
        size_t first = schedule >= 2 ? roll() % count : 0;
        for (size_t i = 0; i < count; i++) {
            running = &coroutines[schedule == 1 ? count - 1 - i : (first + i) % count];
            if (running->state != READY) continue;
            any = true;
            current = &running->item;
            swapcontext(&scheduler, &running->context);
        }
    }
}

/* Lets those that wait go on, after naming their barriers if these differ. False if none waits. */
static bool pass_barrier(size_t count) {
    bool together = true, any = false;
    for (const Coroutine *c = coroutines; c < coroutines + count; c++)
        together &= c->state == coroutines->state && c->path == coroutines->path &&
                    (c->state != WAITING || c->arguments == coroutines->arguments);
    for (Coroutine *c = coroutines; c < coroutines + count; c++) {
        if (c->state != WAITING) continue;
        if (!together) printf("divergent %u\n", c->item.line);
        else if (c->flags != coroutines->flags) oracle_give_up("the flags of a barrier differ");
        c->state = READY;
        any = true;
    }
    return any;
}

static void run_groups(void) {
    size_t sizes[3], groups = 1, count = 1;
    for (int d = 0; d < 3; d++) {
        job.local[d] += !job.local[d];
        groups *= sizes[d] = job.global[d] / job.local[d];
        count *= job.local[d];
    }
    if (!count || count > MAX_GROUP) oracle_give_up("too long");
    for (size_t i = 0; i < groups; i++) {
        size_t group = schedule == 1 ? groups - 1 - i : i;
        split(group, sizes, group_id);
        memory_start_group();
        for (size_t index = 0; index < count; index++) start_work_item(group, index, count);
        do run_until_all_wait(count);
        while (pass_barrier(count));
    }
}

static void *entry(void *library, const char *prefix) {
    char name[2 * sizeof job.name];
    snprintf(name, sizeof name, "%s.%s", prefix, job.name);
    void *function = dlsym(library, name);
    if (!function) oracle_give_up("it was not built");
    return function;
}

static _Noreturn void run_job(void *library) {
    void (*make_statics)(void);
    *(void **)&kernel = entry(library, "launch");
    *(void **)&make_statics = entry(library, "statics");
    alarm(CPU_SECONDS);
    memory_start(&job, (unsigned char)(schedule * 0x41), values);
    make_statics();
    run_groups();
    memory_print(&job);
    fflush(stdout);
    _exit(0);
}

int main(int argc, char **argv) {
    if (argc != 3) die("usage: oracle LIBRARY SCHEDULES");
    void *library = dlopen(argv[1], RTLD_LAZY);
    if (!library) die(dlerror());
    while (job_read(&job)) {
        for (schedule = 0; schedule < strtoul(argv[2], NULL, 10); schedule++) {
            printf("run %s\n", job.name);
            fflush(stdout);
            pid_t child = fork();
            if (!child) run_job(library);
            int status = 0;
            if (child < 0 || waitpid(child, &status, 0) < 0) die("cannot start a process");
            if (status) printf("\nundefined status %d\n", status);
        }
    }
    return 0;
}
