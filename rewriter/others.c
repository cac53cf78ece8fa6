/* The passes mark the units, and a refusal ends the process. So each kernel has a child of its own, which starts from
 * the state in which a request for that kernel would have found the units. */
#include "rewriter/others.h"

#include "rewriter/analyse/analyse.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Well within any sensible limit on a helper's time. */
enum { MOST_MICROSECONDS = 500000 };

static GPtrArray *kernels_from(GPtrArray *units, const char *asked) {
    GPtrArray *before = g_ptr_array_new(), *after = g_ptr_array_new(), *list = before;
    EACH (struct unit, unit, units) {
        for (unsigned i = 0; i < unit->functions->len; i++) {
            const struct declaration *each = &g_array_index(unit->functions, struct declaration, i);
            if (!each->is_kernel || !each->is_definition) continue;
            if (strcmp(each->name, asked) != 0) g_ptr_array_add(list, (char *)each->name);
            else list = after;
        }
    }
    g_ptr_array_extend_and_steal(after, before);
    return after;
}

static json_t *in_child(const char *name, int64_t microseconds, json_t *(*answer)(const char *name, void *data),
                        void *data) {
    int file = memfd_create("answer", 0), status = 0;
    pid_t child = file < 0 ? -1 : fork();
    if (!child) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setitimer(ITIMER_REAL,
                  &(struct itimerval){.it_value = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC}},
                  NULL);
        _exit(dup2(file, STDOUT_FILENO) < 0 || json_dumpf(answer(name, data), stdout, JSON_COMPACT) || fflush(stdout));
    }
    bool has_answered = child > 0 && waitpid(child, &status, 0) == child && !status && !lseek(file, 0, SEEK_SET);
    FILE *in = file < 0 ? NULL : fdopen(file, "r");
    json_t *result = in && has_answered ? json_loadf(in, 0, NULL) : NULL;
    if (in) (void)fclose(in);
    return result ? result : json_null();
}

json_t *others_answer(GPtrArray *units, const char *asked, const json_t *wish,
                      json_t *(*answer)(const char *name, void *data), void *data) {
    int64_t worked = (int64_t)clock() * G_USEC_PER_SEC / CLOCKS_PER_SEC;
    int64_t allowed = MIN(worked * json_integer_value(json_object_get(wish, "patience")), MOST_MICROSECONDS);
    int64_t deadline = g_get_monotonic_time() + allowed;
    json_t *answers = json_object();
    GPtrArray *names = kernels_from(units, asked);
    for (unsigned i = 0; i < names->len && g_get_monotonic_time() < deadline; i++)
        if (!json_object_get(json_object_get(wish, "but"), names->pdata[i]))
            json_object_set_new(answers, names->pdata[i], in_child(names->pdata[i], MAX(allowed, 1), answer, data));
    return answers;
}
