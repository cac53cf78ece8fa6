#include "layer/twin/rewriter.h"

#include "common/locks.h"
#include "layer/process/helper.h"
#include "layer/process/home.h"
#include "layer/process/reasons.h"

#include <string.h>
#include <sys/stat.h>

static const char rewriter[] = "clsan-rewriter";

json_t *rewriter_ask(json_t *request, const char **why) {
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

void rewriter_identify(struct digest *key) {
    struct stat helper = {0};
    char path[PATH_MAX];
    if (home_path(rewriter, path)) (void)stat(path, &helper);
    digest_add(key, (int64_t[]){helper.st_size, helper.st_mtime}, 2 * sizeof(int64_t));
    digest_add_text(key, CLSAN_VERSION);
}
