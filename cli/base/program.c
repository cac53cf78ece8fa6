/* The program gets the command's descriptors, process group, signal mask and dispositions as they were. */
#include "cli/base/program.h"

#include "cli/base/complain.h"
#include "cli/base/layout.h"
#include "cli/base/scratch.h"
#include "common/heap_hooks.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* LD_PRELOAD has no way to quote a space or a colon, so such a directory is reached through a link. */
static char *preloadable_directory(void) {
    g_autofree char *library = layout_library(), *directory = g_path_get_dirname(library);
    if (!strpbrk(directory, " :")) return g_steal_pointer(&directory);
    char *link = scratch_path("lib");
    if (symlink(directory, link) && errno != EEXIST) give_up("cannot make %s: %s", link, strerror(errno));
    return link;
}

static const char *list_in(char **environment, const char *variable) {
    const char *list = g_environ_getenv(environment, variable);
    return list && *list ? list : NULL;
}

char **program_preload(char **environment) {
    g_autofree char *directory = preloadable_directory();
    g_autofree char *library = g_build_filename(directory, "libclsan.so", NULL);
    /* This answers for the loader's name in a process that both links the loader and opens it. */
    g_autofree char *namesake = g_build_filename(directory, "clsan/libOpenCL.so.1", NULL);
    g_autofree char *preloads = g_strjoin(":", library, namesake, list_in(environment, "LD_PRELOAD"), NULL);
    /* As a layer, the library also sees a loader that is opened by its path. */
    const char *others = list_in(environment, "OPENCL_LAYERS");
    g_autofree char *layers = others ? g_strjoin(":", others, library, NULL) : g_strdup(library);
    environment = g_environ_setenv(environment, "LD_PRELOAD", preloads, TRUE);
    return g_environ_setenv(environment, "OPENCL_LAYERS", layers, TRUE);
}

char **program_preload_heap(char **environment) {
    g_autofree char *directory = preloadable_directory();
    g_autofree char *library = g_build_filename(directory, "clsan", HEAP_LIBRARY, NULL);
    g_autofree char *preloads = g_strjoin(":", library, list_in(environment, "LD_PRELOAD"), NULL);
    return g_environ_setenv(environment, "LD_PRELOAD", preloads, TRUE);
}

static _Noreturn void become(char **args, char **environment) {
    execvpe(args[0], args, environment);
    int cause = errno;
    if (cause == ENOENT && !strchr(args[0], '/') && g_file_test(args[0], G_FILE_TEST_IS_REGULAR))
        complain("%s: command not found; for the file in this directory, write ./%s", args[0], args[0]);
    else if (cause == ENOENT && !strchr(args[0], '/')) complain("%s: command not found", args[0]);
    else complain("cannot run %s: %s", args[0], strerror(cause));
    _exit(cause == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN);
}

static int wait_for(pid_t child, const sigset_t *signals) {
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t from;
        int number = sigwaitinfo(signals, &from);
        /* What the terminal sends has reached the whole process group already. */
        if (number > 0 && number != SIGCHLD && from.si_code != SI_KERNEL && from.si_pid != child) kill(child, number);
    }
    return WIFSIGNALED(status) ? STATUS_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}

int program_run(char **args, char **environment) {
    static const int watched[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
    sigset_t signals, mask_before;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(watched); i++) sigaddset(&signals, watched[i]);
    sigprocmask(SIG_BLOCK, &signals, &mask_before);
    sighandler_t on_child_before = signal(SIGCHLD, SIG_DFL);
    pid_t child = fork();
    if (child < 0) give_up("cannot start a process: %s", strerror(errno));
    if (child == 0) {
        /* A test runner that kills the command at a timeout means to kill the program. */
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGCHLD, on_child_before);
        sigprocmask(SIG_SETMASK, &mask_before, NULL);
        become(args, environment);
    }
    /* The signals stay blocked, so that a second one does not cut the report short. */
    signal(SIGPIPE, SIG_IGN);
    return wait_for(child, &signals);
}
