/* Turns return addresses into places. Debug information is read by a helper, which keeps libdw and the libraries behind
 * it out of the application's process. */
#include "layer/process/callers.h"

#include "common/heap_hooks.h"
#include "common/locks.h"
#include "common/wire.h"
#include "layer/process/helper.h"
#include "layer/process/home.h"
#include "layer/process/record.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>

struct known_place {
    struct callers callers;
    struct host_place place;
    UT_hash_handle hh;
};

static struct lock lock = LOCK(LOCK_CALLERS);
static struct known_place *known_places;

static bool is_plumbing(const void *address, const char *module) {
    const char *slash = strrchr(module, '/'), *name = slash ? slash + 1 : module;
    return home_holds(address) || !strncmp(name, "libOpenCL", strlen("libOpenCL")) ||
           !strncmp(name, "libffi", strlen("libffi")) || !strcmp(name, HEAP_LIBRARY);
}

/* Each frame is its module's path, and the address of its call within that file. */
static json_t *list_frames(const struct callers *callers) {
    json_t *frames = json_array();
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program)) *program = '\0';
    for (size_t i = 0; i < CALLER_DEPTH && callers->at[i]; i++) {
        const char *call = (const char *)callers->at[i] - 1;
        struct link_map *module = NULL;
        Dl_info info;
        if (!dladdr1(call, &info, (void **)&module, RTLD_DL_LINKMAP)) continue;
        /* Frames above the last of these are other layers'. */
        if (is_plumbing(call, module->l_name)) json_array_clear(frames);
        else if (!strstr(module->l_name, "/libasan.so"))
            json_array_append_new(frames, json_pack("[oI]", wire_from_text(*module->l_name ? module->l_name : program),
                                                    (json_int_t)((uintptr_t)call - module->l_addr)));
    }
    return frames;
}

static struct host_place link_places(const json_t *stack) {
    size_t count = json_array_size(stack);
    struct host_place innermost = {0}, *outer = count > 1 ? calloc(count - 1, sizeof *outer) : NULL;
    for (size_t i = 0; i < count && (!i || outer); i++) {
        const json_t *frame = json_array_get(stack, i);
        *(i ? &outer[i - 1] : &innermost) =
            (struct host_place){.function = wire_to_text(json_object_get(frame, "function")),
                                .file = wire_to_text(json_object_get(frame, "file")),
                                .line = (unsigned)json_integer_value(json_object_get(frame, "line")),
                                .module = wire_to_text(json_object_get(frame, "module")),
                                .directory = wire_to_text(json_object_get(frame, "directory")),
                                .caller = outer && i + 1 < count ? &outer[i] : NULL};
    }
    return innermost;
}

static struct host_place look_up(const struct callers *callers) {
    /* The host program of a saved launch is clsan's own, whose lines are of no use to anyone. */
    if (!strcmp(program_invocation_short_name, "clsan-rerun")) return (struct host_place){0};
    json_t *frames = list_frames(callers);
    char *request = json_array_size(frames) ? json_dumps(frames, JSON_COMPACT) : NULL;
    const char *why = NULL;
    char *text = request ? helper_run("clsan-places", request, strlen(request), &why) : NULL;
    json_t *answer = text ? json_loads(text, 0, NULL) : NULL;
    /* The functions of clsan.h are compiled into the application. */
    const char *innermost = json_string_value(json_object_get(json_array_get(answer, 0), "function"));
    if (innermost && !strncmp(innermost, "clsan_", strlen("clsan_"))) json_array_remove(answer, 0);
    struct host_place place = link_places(answer);
    json_decref(answer);
    json_decref(frames);
    free(text);
    free(request);
    return place;
}

static bool is_python(const struct host_place *frame) {
    const char *module = frame->module ? frame->module : "", *name = basename(module);
    return strstr(module, "/pyopencl/_cl.") || strstr(name, "python") == name || strstr(name, "libpython") == name ||
           strstr(name, "_ctypes.") == name;
}

/* The frames of an extension module, and then Python's own in place of the interpreter's. */
static struct host_place join(struct host_place native, const struct host_place *python) {
    size_t count = 0;
    for (const struct host_place *frame = &native; frame && frame->module && !is_python(frame); frame = frame->caller)
        count++;
    struct host_place *outer = count > 1 ? calloc(count - 1, sizeof *outer) : NULL, *last = &native;
    for (size_t i = 0; outer && i + 1 < count; last = &outer[i++]) {
        outer[i] = *last->caller;
        last->caller = &outer[i];
    }
    last->caller = python;
    return count ? native : *python;
}

/* The caller holds the lock. Many Python stacks share one native stack, which is looked up once. */
static struct host_place place_of(const struct callers *callers) {
    struct known_place *known = NULL;
    HASH_FIND(hh, known_places, callers, offsetof(struct callers, label), known);
    if (known) return known->place;
    known = calloc(1, sizeof *known);
    if (!known) return (struct host_place){0};
    known->callers = *callers;
    HASH_ADD(hh, known_places, callers, offsetof(struct callers, label), known);
    if (!known->hh.tbl) {
        free(known);
        return (struct host_place){0};
    }
    struct callers native = *callers;
    native.python = NULL;
    return known->place = callers->python ? join(place_of(&native), callers->python) : look_up(callers);
}

struct host_place callers_place(const struct callers *callers) {
    lock_take(&lock);
    struct host_place place = place_of(callers);
    lock_drop(&lock);
    place.label = callers->label;
    return place;
}
