/* Decides whether a file starts afresh. Several commands may name one file, under `ctest -j` or an MPI launcher, and
 * none may wipe out another's records. Byte 0 of the file is the lock of whoever writes (common/files.c); byte 1 is
 * locked, shared, by each command for as long as it runs. */
#include "cli/streams.h"

#include "cli/base/complain.h"
#include "common/files.h"
#include "common/paths.h"
#include "report/record.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WRITING_BYTE = 0, RUNNING_BYTE = 1 };

static bool lock(int descriptor, int command, short type, off_t byte) {
    struct flock range = {.l_type = type, .l_start = byte, .l_len = 1};
    return !fcntl(descriptor, command, &range);
}

/* A rank may start after another has ended. Text does not say which job wrote it, so it is kept. */
static bool holds_this_job(int descriptor, bool is_json) {
    const char *job = record_job();
    if (!job || !is_json) return job != NULL;
    json_auto_t *first = json_loadfd(descriptor, JSON_DISABLE_EOF_CHECK, NULL);
    return has_field(first, "job") && text_is(first, "job", job);
}

/* The descriptor stays open, to hold the lock. */
static void join_file(const char *path, bool append, bool is_json) {
    int opened = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    /* Kept clear of the standard streams, which may be closed. */
    int descriptor = opened < 0 ? -1 : fcntl(opened, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (descriptor < 0) give_up("cannot write to %s: %s", path, strerror(errno));
    close(opened);
    lock(descriptor, F_OFD_SETLKW, F_WRLCK, WRITING_BYTE);
    bool is_shared = !lock(descriptor, F_OFD_SETLK, F_WRLCK, RUNNING_BYTE) && errno == EAGAIN;
    if (!append && !is_shared && !holds_this_job(descriptor, is_json) && ftruncate(descriptor, 0))
        give_up("cannot empty %s: %s", path, strerror(errno));
    lock(descriptor, F_OFD_SETLK, F_RDLCK, RUNNING_BYTE);
    lock(descriptor, F_OFD_SETLK, F_UNLCK, WRITING_BYTE);
}

static void prepare(const char *pattern, bool append, bool is_json) {
    if (!pattern) return;
    g_autofree char *path = path_expand(pattern, getpid()), *for_another = path_expand(pattern, 0);
    if (strcmp(path, for_another) != 0) return;
    if (!file_make_parents(path, 0777)) give_up("cannot write to %s: %s", path, strerror(errno));
    struct stat status;
    bool is_pipe_or_device = !stat(path, &status) && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
    bool is_inherited = g_str_has_prefix(path, "/dev/std") || g_str_has_prefix(path, "/dev/fd/");
    if (!is_pipe_or_device && !is_inherited) join_file(path, append, is_json);
}

void streams_prepare(const struct options *options) {
    prepare(options->json, options->append, true);
    prepare(options->log, options->append, false);
}
