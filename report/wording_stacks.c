/* Where the host was: one place, or a whole stack of calls. */
#include "common/paths.h"
#include "report/wording.h"

#include <stdlib.h>
#include <string.h>

enum { FRAMES_SHOWN = 12, MOST_LIBRARY_FRAMES = 3 };

struct phrase phrase_host_place(const struct host_place *place) {
    struct phrase where = phrase("%s", place->module ? basename(place->module) : "");
    char *path = place->file ? path_to_open(place->directory, place->file) : NULL;
    if (place->file) where = phrase("%s", path && strlen(path) < 200 ? path : basename(place->file));
    if (place->file && place->line) where = phrase("%s:%u", where.text, place->line);
    free(path);
    if (!place->function) return where;
    int room = (int)(sizeof where.text - sizeof " ()" - strlen(where.text));
    return *where.text ? phrase("%.*s (%s)", room, place->function, where.text) : phrase("%s", place->function);
}

static bool is_in_library(const struct host_place *frame) { return !frame->file || strstr(frame->file, "/include/"); }

/* The first frame in the application's own source, if a runtime such as SYCL's has many in front of it; else `place`.
 */
static const struct host_place *past_runtime(const struct host_place *place, unsigned *skipped) {
    const struct host_place *frame = place;
    for (*skipped = 0; frame && is_in_library(frame); frame = frame->caller) ++*skipped;
    if (!frame || *skipped <= MOST_LIBRARY_FRAMES) *skipped = 0;
    return *skipped ? frame : place;
}

/* A run of frames that have only their module's name is one line. */
static void say_stack(json_t *record, const char *opening, const struct host_place *place) {
    unsigned skipped;
    place = past_runtime(place, &skipped);
    struct phrase last = phrase_host_place(place);
    if (!*last.text) return;
    say_detail(record, "%s %s%s", opening, last.text,
               skipped ? phrase(", through %u frames of libraries", skipped).text : "");
    unsigned shown = 1, more = 0;
    for (const struct host_place *frame = place->caller; frame; frame = frame->caller) {
        struct phrase where = phrase_host_place(frame);
        if (!frame->function && !strcmp(where.text, last.text)) continue;
        if (shown++ < FRAMES_SHOWN) say_detail(record, "  called from %s", where.text);
        else more++;
        last = where;
    }
    if (more) say_detail(record, "  and %s", phrase_count(more, "more frame").text);
}

const struct host_place *host_place_to_show(const struct host_place *place) {
    unsigned skipped;
    return past_runtime(place, &skipped);
}

void say_host_stacks(json_t *record, const struct finding *finding) {
    const char *verb = finding->kernel && !finding->access.call ? "launched from" : "called from";
    if (finding->misuse == MISUSE_HOST_TOUCHED || finding->misuse == MISUSE_HOST_FREED) verb = "done from";
    say_stack(record, verb, &finding->called_from);
    say_stack(record, phrase("%s created in", finding->handle ? handle_name(finding->handle) : "buffer").text,
              &finding->created_in);
}
