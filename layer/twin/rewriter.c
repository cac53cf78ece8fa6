#include "layer/twin/rewriter.h"

#include "common/locks.h"
#include "common/packed.h"
#include "layer/process/helper.h"
#include "layer/process/home.h"
#include "layer/process/reasons.h"
#include "report/record.h"

#include <string.h>
#include <sys/stat.h>

static const char rewriter[] = "clsan-rewriter";

static json_t *ask(json_t *request, const char **why) {
    locks_check_before_build();
    *why = REASON_NO_MEMORY;
    char *text = request ? json_dumps(request, JSON_COMPACT) : NULL;
    json_decref(request);
    char *reply = text ? helper_run(rewriter, text, strlen(text), why) : NULL;
    json_t *answer = reply ? json_loads(reply, 0, NULL) : NULL;
    if (reply && !answer) *why = "the rewriter's answer could not be read";
    free(reply);
    free(text);
    return answer;
}

/* A run mostly has the findings of the last one, and an explanation depends on nothing but its request. */
json_t *rewriter_ask(json_t *request, const char **why) {
    struct digest key = {0};
    if (!text_is(request, "command", "explain") || !packed_digest(&key, request)) return ask(request, why);
    rewriter_identify(&key);
    json_t *answer = packed_load("explained", key);
    if (answer) json_decref(request);
    else if (has_field(answer = ask(request, why), "answers")) packed_store("explained", key, answer);
    return answer;
}

void rewriter_identify(struct digest *key) {
    struct stat helper = {0};
    char path[PATH_MAX];
    if (home_path(rewriter, path)) (void)stat(path, &helper);
    digest_add(key, (int64_t[]){helper.st_size, helper.st_mtime}, 2 * sizeof(int64_t));
    digest_add_text(key, CLSAN_VERSION);
}
