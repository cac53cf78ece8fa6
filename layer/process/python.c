/* Reads the Python stack through the interpreter's C API. That runs no Python code, so no signal handler and, with the
 * collector paused, no finaliser. Each distinct stack is named once, and keeps its code objects alive as its key. */
#include "layer/process/python.h"

#include "common/locks.h"
#include "layer/process/home.h"
#include "layer/process/labels.h"
#include "layer/process/record.h"
#include "report/report.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

enum { PYTHON_DEPTH = 24, FILE_INPUT = 257 };

/* All are in CPython 3.10 and later. */
#define FUNCTIONS(F)                                                                                                   \
    F(int, Py_IsInitialized, void)                                                                                     \
    F(void *, PyGILState_GetThisThreadState, void)                                                                     \
    F(int, PyGILState_Ensure, void)                                                                                    \
    F(void, PyGILState_Release, int)                                                                                   \
    F(int, PyGC_Disable, void)                                                                                         \
    F(int, PyGC_Enable, void)                                                                                          \
    F(void, PyErr_Fetch, void **, void **, void **)                                                                    \
    F(void, PyErr_Restore, void *, void *, void *)                                                                     \
    F(void *, PyThreadState_GetFrame, void *)                                                                          \
    F(void *, PyFrame_GetBack, void *)                                                                                 \
    F(void *, PyFrame_GetCode, void *)                                                                                 \
    F(int, PyFrame_GetLineNumber, void *)                                                                              \
    F(void *, PyObject_GetAttrString, void *, const char *)                                                            \
    F(void *, PyUnicode_EncodeFSDefault, void *)                                                                       \
    F(char *, PyBytes_AsString, void *)                                                                                \
    F(void *, Py_BuildValue, const char *, ...)                                                                        \
    F(void *, PyRun_StringFlags, const char *, int, void *, void *, void *)                                            \
    F(void, Py_IncRef, void *)                                                                                         \
    F(void, Py_DecRef, void *)

static struct {
#define FIELD(type, name, ...) type (*name)(__VA_ARGS__); // NOLINT(bugprone-macro-parentheses)
    FUNCTIONS(FIELD)
    void *(*running_thread)(void);
    bool is_there;
} py;

struct step {
    void *code;
    intptr_t line;
};

struct known_stack {
    struct step steps[PYTHON_DEPTH];
    const struct host_place *stack;
    UT_hash_handle hh;
    struct host_place frames[];
};

static struct lock lock = LOCK(LOCK_PYTHON);
static struct known_stack *known_stacks;

static _Thread_local struct {
    unsigned depth;
    bool has_looked;
    const struct host_place *stack;
} call;

static void find_interpreter(void) {
    py.running_thread = dlsym(RTLD_DEFAULT, "PyThreadState_GetUnchecked");
    if (!py.running_thread) py.running_thread = dlsym(RTLD_DEFAULT, "_PyThreadState_UncheckedGet");
    py.is_there = py.running_thread;
#define FIND(type, name, ...) py.is_there = py.is_there && (py.name = dlsym(RTLD_DEFAULT, #name));
    FUNCTIONS(FIND)
    dlerror();
}

void python_enter_call(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_bool has_looked;
    if (!has_looked) pthread_once(&once, find_interpreter), has_looked = true;
    if (!py.is_there) return;
    call.depth++;
    call.has_looked = false;
}

void python_leave_call(void) {
    if (!py.is_there) return;
    call.depth--;
    call.has_looked = false;
}

static _Atomic uintptr_t pyopencl_begin, pyopencl_end;

static int find_pyopencl(struct dl_phdr_info *module, size_t size, void *data) {
    (void)size;
    (void)data;
    if (!strstr(module->dlpi_name, "/pyopencl/_cl.")) return 0;
    for (const ElfW(Phdr) *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum; part++) {
        if (part->p_type != PT_LOAD || !(part->p_flags & PF_X)) continue;
        pyopencl_begin = module->dlpi_addr + part->p_vaddr;
        pyopencl_end = pyopencl_begin + part->p_memsz;
    }
    return 1;
}

static bool is_from_pyopencl(const struct callers *callers) {
    if (!pyopencl_end) dl_iterate_phdr(find_pyopencl, NULL);
    for (size_t i = 0; i < CALLER_DEPTH; i++)
        if ((uintptr_t)callers->at[i] < pyopencl_end && (uintptr_t)callers->at[i] >= pyopencl_begin) return true;
    return false;
}

static const char *text_attribute(void *code, const char *name) {
    void *text = py.PyObject_GetAttrString(code, name), *bytes = text ? py.PyUnicode_EncodeFSDefault(text) : NULL;
    const char *kept = text_keep(bytes ? py.PyBytes_AsString(bytes) : NULL);
    py.Py_DecRef(bytes);
    py.Py_DecRef(text);
    return kept ? kept : "?";
}

/* Whether the file lies directly in one of the folders. */
static bool lies_in(const char *file, const char *const *folders) {
    for (; *folders; folders++)
        for (const char *found = strstr(file, *folders); found; found = strstr(found + 1, *folders))
            if (!strchr(found + strlen(*folders), '/')) return true;
    return false;
}

static bool is_binding(const char *file) {
    return lies_in(file, (const char *[]){"/pyopencl/", "/pytools/", NULL}) || strstr(file, "/clsan/pools.py") ||
           strstr(file, "/clsan/_api.py") || strstr(file, "<pyopencl ") == file || strstr(file, "<generated") == file;
}

static bool is_runner(const char *file) {
    return lies_in(file, (const char *[]){"/_pytest/", "/unittest/", "/IPython/core/", NULL}) ||
           !strcmp(file, "<frozen runpy>");
}

/* What the user wrote begins inside the test runner, and ends where it calls the bindings. */
static void name_frames(struct known_stack *known, size_t depth) {
    struct host_place *frames = known->frames;
    for (size_t i = 0; i < depth; i++) {
        const struct step *step = &known->steps[i];
        py.Py_IncRef(step->code);
        frames[i] = (struct host_place){.function = text_attribute(step->code, "co_name"),
                                        .file = text_attribute(step->code, "co_filename"),
                                        .line = (unsigned)step->line};
    }
    size_t first = 0;
    while (first + 1 < depth && is_binding(frames[first].file)) first++;
    for (size_t i = first + 1; i < depth && !is_runner(frames[i].file); i++) frames[i - 1].caller = &frames[i];
    known->stack = &frames[first];
}

static const struct host_place *stack_for(const struct step steps[PYTHON_DEPTH], size_t depth) {
    struct known_stack *known = NULL;
    unsigned size = (unsigned)(depth * sizeof *steps);
    lock_take(&lock);
    HASH_FIND(hh, known_stacks, steps, size, known);
    lock_drop(&lock);
    if (known) return known->stack;
    known = calloc(1, sizeof *known + depth * sizeof *known->frames);
    if (!known) return NULL;
    memcpy(known->steps, steps, size);
    name_frames(known, depth);
    lock_take(&lock);
    HASH_ADD(hh, known_stacks, steps, size, known);
    lock_drop(&lock);
    return known->stack;
}

/* The caller has the interpreter's lock. A destructor may call OpenCL while an exception is on its way. */
static const struct host_place *read_stack(void *thread) {
    void *error[3];
    py.PyErr_Fetch(&error[0], &error[1], &error[2]);
    bool was_collecting = py.PyGC_Disable();
    struct step steps[PYTHON_DEPTH];
    size_t depth = 0;
    for (void *frame = py.PyThreadState_GetFrame(thread), *outer = NULL; frame; frame = outer) {
        int line = py.PyFrame_GetLineNumber(frame);
        steps[depth] = (struct step){py.PyFrame_GetCode(frame), line > 0 ? line : 0};
        py.Py_DecRef(steps[depth].code); /* the frame is running, and keeps it */
        outer = ++depth < PYTHON_DEPTH ? py.PyFrame_GetBack(frame) : NULL;
        py.Py_DecRef(frame);
    }
    const struct host_place *stack = depth ? stack_for(steps, depth) : NULL;
    if (was_collecting) py.PyGC_Enable();
    py.PyErr_Restore(error[0], error[1], error[2]);
    return stack;
}

static void *own_thread(void) { return py.Py_IsInitialized() ? py.PyGILState_GetThisThreadState() : NULL; }

/* A caller that has let go of the interpreter's lock may hold one of its own, which the next owner is waiting for. So
 * the lock is taken back only for pyopencl, which holds none. */
static const struct host_place *look(const struct callers *callers) {
    void *thread = own_thread();
    if (!thread) return NULL;
    if (py.running_thread() == thread) return read_stack(thread);
    if (locks_any_held() || !is_from_pyopencl(callers)) return NULL;
    int before = py.PyGILState_Ensure();
    const struct host_place *stack = read_stack(thread);
    py.PyGILState_Release(before);
    return stack;
}

const struct host_place *python_stack(const struct callers *callers) {
    if (!py.is_there || !call.depth || lock_is_held(LOCK_LEAF)) return NULL;
    if (call.has_looked) return call.stack;
    call.has_looked = true;
    call.stack = NULL; /* for a free() that the interpreter makes meanwhile */
    return call.stack = look(callers);
}

void python_follow_pools(void) {
    static atomic_bool is_done;
    void *thread = py.is_there && !is_done ? own_thread() : NULL;
    if (!thread || py.running_thread() != thread) return;
    struct callers callers;
    char path[PATH_MAX];
    callers_capture(&callers);
    if (!is_from_pyopencl(&callers) || !home_path("pools.py", path) || atomic_exchange(&is_done, true)) return;
    void *error[3];
    py.PyErr_Fetch(&error[0], &error[1], &error[2]);
    void *names = py.Py_BuildValue("{sy}", "path", path);
    void *result = names ? py.PyRun_StringFlags("with open(path, 'rb') as file:\n"
                                                "    exec(compile(file.read(), path, 'exec'))\n",
                                                FILE_INPUT, names, names, NULL)
                         : NULL;
    py.PyErr_Restore(error[0], error[1], error[2]);
    if (!result) report_notice("%s failed, so the blocks of pyopencl's pools are checked only as whole buffers", path);
    py.Py_DecRef(result);
    py.Py_DecRef(names);
}
