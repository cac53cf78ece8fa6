/* The library's side of include/clsan.h, and a few more functions for bindings to other languages. */
#include "layer/calls/api.h"

#include "common/options.h"
#include "common/paths.h"
#include "layer/launch/collect.h"
#include "layer/objects/pools.h"
#include "layer/objects/written.h"
#include "layer/process/labels.h"
#include "layer/process/python.h"
#include "report/asking.h"
#include "report/suppress.h"
#include "report/text.h"

#include <unistd.h>

/* A reference to what is still alive, or NULL. */
static struct memory *find(const void *memory) {
    struct memory *found = memory_find((cl_mem)memory);
    if (found && !found->released) return found;
    record_release(found);
    found = memory_at(memory);
    if (found && !found->released) return found;
    record_release(found);
    return NULL;
}

static bool has_bytes(const struct memory *memory) {
    return memory && memory->kind != MEMORY_IMAGE && memory->kind != MEMORY_PIPE;
}

static void label(const char *text) {
    label_begin(text);
    report_new_label();
}

static void name(const void *memory, const char *text) {
    struct memory *found = pools_narrow(find(memory), memory);
    if (found) found->name = text_keep(text);
    record_release(found);
}

static void hand_out(const void *memory, size_t size) {
    struct memory *found = find(memory);
    python_enter_call();
    if (has_bytes(found)) pools_hand_out(found, memory, size);
    python_leave_call();
    record_release(found);
}

static void take_back(const void *memory) {
    struct memory *found = find(memory);
    python_enter_call();
    if (found) pools_take_back(found, memory);
    python_leave_call();
    record_release(found);
}

static void unset(const void *memory, size_t offset, size_t size) {
    struct memory *found = find(memory);
    size_t start = found && found->address ? (uintptr_t)memory - (uintptr_t)found->address : 0;
    if (has_bytes(found) && offset < found->size - start) {
        size_t room = found->size - start - offset;
        written_reset(found, start + offset, size < room ? size : room);
    }
    record_release(found);
}

/* `size` is that of the struct in the caller's header, which may be older or newer. */
static void wait_and_count(struct clsan_counts *counts, size_t size) {
    collect_pending();
    struct clsan_counts now = report_counts();
    memcpy(counts, &now, size < sizeof now ? size : sizeof now);
}

static char *finding(uint64_t index, enum clsan_format format) { return report_recall(false, index, format); }
static char *gap(uint64_t index, enum clsan_format format) { return report_recall(true, index, format); }

/* The text of a finding or a gap, from its JSON. One that `follows` another of its cause gets a line. */
static char *format_record(const char *json, int follows) {
    json_auto_t *record = json_loads(json, JSON_ALLOW_NUL, NULL);
    return text_of(record, follows);
}

static _Thread_local char *complaint;

__attribute__((format(printf, 1, 2))) static void note_complaint(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!complaint && vasprintf(&complaint, format, arguments) < 0) complaint = NULL;
    va_end(arguments);
}

/* The first fault in the options and the suppression files, for the caller to free; or NULL. */
static char *check_options(void) {
    if (options_complaint()) return strdup(options_complaint());
    complaint = NULL;
    struct rules rules = {0};
    for (size_t i = 0; i < options()->suppressions.count; i++) {
        char *path = path_expand(options()->suppressions.at[i], getpid());
        if (path) suppress_load(&rules, path, note_complaint);
        free(path);
    }
    suppress_clear(&rules);
    return complaint;
}

void *api_function(const char *wanted) {
    static const struct {
        const char *name;
        void *function;
    } functions[] = {{"clsan_hand_out", hand_out},
                     {"clsan_take_back", take_back},
                     {"clsan_unset", unset},
                     {"clsan_name", name},
                     {"clsan_label", label},
                     {"clsan_wait", wait_and_count},
                     {"clsan_finding", finding},
                     {"clsan_gap", gap},
                     {"clsan_divert", report_divert},
                     {"clsan_source", report_source},
                     {"clsan_format", format_record},
                     {"clsan_check_options", check_options},
                     {"clsan_skip_summary", report_skip_summary}};
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (!strcmp(wanted, functions[i].name)) return functions[i].function;
    return NULL;
}
