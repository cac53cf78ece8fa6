/* A process that calls exec signals its parent with SIGCHLD when it ends, and any wait() can reap it. So a helper is
 * the child of a keeper: a process that shares our memory, never calls exec and has no exit signal, which leaves it
 * unseen by all but a wait that asks for such children. The calling thread sleeps while the keeper lives. Request and
 * answer are files in memory, so that neither side can block the other. */
#include "layer/process/helper.h"

#include "common/files.h"
#include "common/options.h"
#include "layer/process/home.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KEEPER_STACK = 64 << 10, ANSWER_LIMIT = 1 << 30 };
enum outcome { ANSWERED, NOT_STARTED, DIED, HUNG };

struct job {
    char path[PATH_MAX];
    char **environment;
    int request, answer;
    time_t seconds;
    char *helper_stack;
};

/* glibc's other name for clone. The compilers' sanitizers take a call of `clone` for a fork. */
int clone_unseen(int (*start)(void *), void *stack, int flags, void *argument, ...) __asm__("__clone");

/* These run outside any thread that the C library or a sanitizer knows of, so they make plain system calls. */
#define OUTSIDE_THREADS __attribute__((no_sanitize("address", "thread", "undefined")))

OUTSIDE_THREADS static int become_helper(void *data) {
    struct job *job = data;
    char *arguments[] = {job->path, NULL};
    uint64_t no_signals = 0;
    syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &no_signals, NULL, sizeof no_signals);
    syscall(SYS_execve, job->path, arguments, job->environment);
    return NOT_STARTED + 128;
}

OUTSIDE_THREADS static void shed_application(const struct job *job) {
    static const uint64_t default_action[4];
    for (int number = 1; number < NSIG; number++)
        syscall(SYS_rt_sigaction, number, default_action, NULL, sizeof(uint64_t));
    syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
    syscall(SYS_dup3, job->request, STDIN_FILENO, 0);
    syscall(SYS_dup3, job->answer, STDOUT_FILENO, 0);
    syscall(SYS_close, STDERR_FILENO);
    syscall(SYS_openat, AT_FDCWD, "/dev/null", O_WRONLY);
    syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0);
}

OUTSIDE_THREADS static int keep(void *data) {
    struct job *job = data;
    shed_application(job);
    pid_t helper = clone_unseen(become_helper, job->helper_stack, CLONE_VM | CLONE_VFORK | SIGCHLD, job);
    if (helper < 0) return NOT_STARTED;

    uint64_t child_signal = (uint64_t)1 << (SIGCHLD - 1);
    struct timespec limit = {.tv_sec = job->seconds};
    int status = 0;
    bool hung = false;
    while (syscall(SYS_wait4, helper, &status, hung ? 0 : WNOHANG, NULL) == 0) {
        hung = syscall(SYS_rt_sigtimedwait, &child_signal, NULL, &limit, sizeof child_signal) < 0 && errno == EAGAIN;
        if (hung) syscall(SYS_kill, helper, SIGKILL);
    }
    if (hung) return HUNG;
    if (status == 0) return ANSWERED;
    return WIFEXITED(status) && WEXITSTATUS(status) == NOT_STARTED + 128 ? NOT_STARTED : DIED;
}

static enum outcome run_keeper(struct job *job) {
    char *stacks = malloc((size_t)2 * KEEPER_STACK);
    if (!stacks) return NOT_STARTED;
    job->helper_stack = stacks + KEEPER_STACK;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t keeper = clone_unseen(keep, job->helper_stack + KEEPER_STACK, CLONE_VM | CLONE_VFORK, job);
    int status = 0;
    bool reaped = keeper > 0 && waitpid(keeper, &status, __WCLONE) == keeper;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    free(stacks);
    if (!reaped) return NOT_STARTED;
    return WIFEXITED(status) ? (enum outcome)WEXITSTATUS(status) : DIED;
}

/* The application's, less what would load clsan or another tool into the helper. */
static char **helper_environment(void) {
    size_t count = 0, kept = 0;
    while (environ && environ[count]) count++;
    char **environment = calloc(count + 1, sizeof *environment);
    for (size_t i = 0; environment && i < count; i++)
        if (strncmp(environ[i], "LD_PRELOAD=", strlen("LD_PRELOAD=")) != 0) environment[kept++] = environ[i];
    return environment;
}

/* Never in the place of a standard stream that the application has closed. */
static int memory_file(void) {
    int file = memfd_create("clsan", MFD_CLOEXEC);
    if (file < 0 || file > STDERR_FILENO) return file;
    int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(file);
    return moved;
}

char *helper_run(const char *name, const char *request, size_t request_size, const char **why) {
    static const char *const reasons[] = {[ANSWERED] = "the answer of clsan's helper program could not be read",
                                          [NOT_STARTED] = "clsan's helper program is missing or could not be started",
                                          [DIED] = "clsan's helper program crashed or was killed",
                                          [HUNG] = "clsan's helper program took longer than helper-timeout allows"};
    struct job job = {.environment = helper_environment(),
                      .request = memory_file(),
                      .answer = memory_file(),
                      .seconds = (time_t)options()->helper_timeout};
    bool ready = home_path(name, job.path) && job.environment && job.request >= 0 && job.answer >= 0 &&
                 descriptor_write(job.request, request, request_size) && lseek(job.request, 0, SEEK_SET) == 0;
    enum outcome outcome = ready ? run_keeper(&job) : NOT_STARTED;

    size_t size = 0;
    char *answer = NULL;
    if (outcome == ANSWERED && lseek(job.answer, 0, SEEK_SET) == 0)
        answer = descriptor_read(job.answer, ANSWER_LIMIT, &size);
    if (!answer) *why = reasons[outcome];
    if (job.request >= 0) close(job.request);
    if (job.answer >= 0) close(job.answer);
    free(job.environment);
    return answer;
}
