#include "layer/twin/snapshot.h"

#include "common/options.h"
#include "layer/process/reasons.h"
#include "layer/twin/preprocess.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

enum { MOST_DEVICES = 64 };

struct name {
    char text[2 * sizeof(struct digest) + 1];
};

static struct name name_of(const struct target *target) {
    struct name name;
    (void)snprintf(name.text, sizeof name.text, "%016" PRIx64 "%016" PRIx64, target->identity.high,
                   target->identity.low);
    return name;
}

/* A directive's name never follows a word on its line, as the same letters in a comment mostly do. */
static bool may_have_directive(const char *text, const char *name) {
    for (const char *at = text; (at = strstr(at, name)); at++) {
        const char *start = at;
        while (start > text && start[-1] == ' ') start--;
        if (start == text || !isalpha((unsigned char)start[-1])) return true;
    }
    return false;
}

bool snapshot_is_needed(const struct unit *unit) {
    return may_have_directive(unit->text, "include") || may_have_directive(unit->text, "import") ||
           may_have_directive(unit->text, "embed") || strstr(unit->options, "include");
}

void snapshot_take(struct unit *unit, struct context *context, cl_uint device_count, const cl_device_id *devices) {
    if (!snapshot_is_needed(unit) || !(options()->checks & KINDS_IN_KERNEL || options()->replay || options()->record))
        return;
    cl_device_id own[MOST_DEVICES];
    size_t size = 0;
    if (driver.clGetContextInfo(context->handle, CL_CONTEXT_DEVICES, sizeof own, own, &size) != CL_SUCCESS) return;
    json_t *snapshot = json_object();
    for (size_t i = 0; i < size / sizeof(cl_device_id); i++) {
        bool is_chosen = !devices;
        for (cl_uint j = 0; devices && j < device_count; j++) is_chosen |= devices[j] == own[i];
        struct target target;
        if (!is_chosen || !target_of(own[i], &target) || json_object_get(snapshot, name_of(&target).text)) continue;
        const char *why = REASON_NO_MEMORY;
        json_t *answer = preprocess(unit, context, &target, &why);
        json_object_set_new(snapshot, name_of(&target).text, answer ? answer : json_pack("{s:s}", "refused", why));
    }
    unit->snapshot = json_dumps(snapshot, JSON_COMPACT);
    json_decref(snapshot);
}

json_t *snapshot_for(const struct unit *unit, cl_device_id device) {
    struct target target;
    json_t *snapshot = unit->snapshot && target_of(device, &target) ? json_loads(unit->snapshot, 0, NULL) : NULL;
    json_t *answer = snapshot ? json_incref(json_object_get(snapshot, name_of(&target).text)) : NULL;
    json_decref(snapshot);
    return answer;
}
