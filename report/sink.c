/* Writes records and text. Files are opened for each write, because an application may close or reuse any descriptor
 * that it does not know. */
#include "report/sink.h"

#include "common/files.h"
#include "common/paths.h"
#include "report/delivery.h"
#include "report/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int64_t first_stderr;
static bool delivery_failed, json_failed;

int64_t sink_stderr_identity(void) {
    struct stat status;
    if (fstat(STDERR_FILENO, &status)) return 0;
    return (int64_t)((((uint64_t)status.st_dev << 40 ^ status.st_ino) + 1) & INT64_MAX);
}

__attribute__((constructor)) static void note_surroundings(void) {
    int cause = errno;
    first_stderr = sink_stderr_identity();
    errno = cause;
}

/* Once an application has closed its standard error, the next file or socket that it opens gets that number, and text
 * written there would damage its data. Terminals, pipes, logs and unnamed captures are taken as redirections. */
static bool stderr_is_for_messages(void) {
    struct stat status;
    if (!first_stderr || fstat(STDERR_FILENO, &status)) return false;
    if (sink_stderr_identity() == first_stderr || isatty(STDERR_FILENO)) return true;
    if (fcntl(STDERR_FILENO, F_GETFD) & FD_CLOEXEC) return false;
    return S_ISFIFO(status.st_mode) ||
           (S_ISREG(status.st_mode) && (!status.st_nlink || fcntl(STDERR_FILENO, F_GETFL) & O_APPEND));
}

bool sink_wants_color(const struct options *options, int descriptor) {
    if (options->color && strcmp(options->color, "auto") != 0) return !strcmp(options->color, "always");
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !options->log && !(no_color && *no_color) && !(terminal && !strcmp(terminal, "dumb")) && isatty(descriptor);
}

static bool append(const char *pattern, const char *text, bool *complained) {
    char *path = path_expand(pattern, getpid());
    bool written =
        path && (file_append(path, O_CREAT, text, strlen(text)) ||
                 (errno == ENOENT && file_make_parents(path, 0777) && file_append(path, O_CREAT, text, strlen(text))));
    int cause = errno;
    if (!written && !*complained) {
        char line[PATH_MAX + 128];
        snprintf(line, sizeof line, "clsan: cannot write to %s: %s\n", path ? path : pattern, strerror(errno));
        if (stderr_is_for_messages()) descriptor_write(STDERR_FILENO, line, strlen(line));
        *complained = true;
    }
    free(path);
    errno = cause;
    return written;
}

/* Returns where the text was shown. */
static int64_t write_text(const char *text) {
    static bool complained;
    if (options()->log && append(options()->log, text, &complained)) return SINK_SHOWN_IN_LOG;
    return stderr_is_for_messages() && descriptor_write(STDERR_FILENO, text, strlen(text)) ? sink_stderr_identity() : 0;
}

static int64_t print_text(const json_t *record, void (*print)(FILE *out, const json_t *record, bool color)) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = record ? open_memstream(&text, &size) : NULL;
    if (out) print(out, record, sink_wants_color(options(), STDERR_FILENO));
    int64_t shown = write_text(out && !fclose(out) && text ? text : "clsan: out of memory: a message is lost\n");
    free(text);
    return shown;
}

void sink_collect(const json_t *record) {
    if (!delivery_is_expected()) return;
    char *line = record_line(record);
    if (!deliver(line) && !delivery_failed) {
        delivery_failed = true;
        sink_notice("a record could not be delivered to the clsan command: %s", strerror(errno));
    }
    free(line);
}

/* The command may be able to write what this process cannot, and fails the run if not. */
static void hand_over(const json_t *record, int cause) {
    char *path = path_expand(options()->json, getpid());
    json_t *unwritten = record_of_type("unwritten");
    put_text(unwritten, "file", path);
    put_text(unwritten, "cause", strerror(cause));
    json_object_set(unwritten, "record", (json_t *)record);
    sink_collect(unwritten);
    json_decref(unwritten);
    free(path);
}

/* After one failure the command gets all the rest too, to keep their order. */
static void write_json(const json_t *record) {
    static int cause;
    bool is_quiet = json_failed || delivery_is_expected();
    char *line = record_line(record);
    if ((!json_failed || !sink_is_collected()) && !(line && append(options()->json, line, &is_quiet))) {
        cause = line ? errno : ENOMEM;
        json_failed = true;
    }
    if (json_failed) hand_over(record, cause);
    free(line);
}

void sink_record(json_t *record, void (*print)(FILE *out, const json_t *record, bool color)) {
    if (options()->json) write_json(record);
    if (print) put_number(record, "shown", print_text(record, print));
    sink_collect(record);
}

void sink_text(const json_t *record, void (*print)(FILE *out, const json_t *record, bool color)) {
    print_text(record, print);
}

static void print_notice(FILE *out, const json_t *notice, bool color) {
    (void)color;
    fputs("clsan: ", out);
    text_plain(out, json_string_value(notice));
    fputc('\n', out);
}

void sink_notice(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_t *notice = string_vformat(format, arguments);
    va_end(arguments);
    print_text(notice, print_notice);
    json_decref(notice);
}

bool sink_is_collected(void) { return delivery_is_expected() && !delivery_failed; }
bool sink_has_lost(void) { return delivery_failed || (json_failed && !delivery_is_expected()); }
