/* Whole-file reads, and writes that are safe among many processes. */
#include "common/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static void close_keeping_errno(int descriptor) {
    int cause = errno;
    close(descriptor);
    errno = cause;
}

char *descriptor_read(int descriptor, size_t limit, size_t *size) {
    char *bytes = NULL;
    size_t capacity = 0;
    for (*size = 0; *size <= limit;) {
        if (*size + 1 >= capacity) {
            capacity = capacity ? 2 * capacity : 1 << 14;
            char *grown = realloc(bytes, capacity);
            if (!grown) break;
            bytes = grown;
        }
        ssize_t got = read(descriptor, bytes + *size, capacity - *size - 1);
        if (got == 0) {
            bytes[*size] = '\0';
            return bytes;
        }
        if (got > 0) *size += (size_t)got;
        else if (errno != EINTR) break;
    }
    if (*size > limit) errno = EFBIG;
    free(bytes);
    return NULL;
}

char *file_read(const char *path, size_t limit, size_t *size) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0) return NULL;
    char *bytes = descriptor_read(descriptor, limit, size);
    close_keeping_errno(descriptor);
    return bytes;
}

static bool write_all(int descriptor, const char *bytes, size_t size) {
    while (size) {
        ssize_t put = write(descriptor, bytes, size);
        if (put >= 0) {
            bytes += put;
            size -= (size_t)put;
        } else if (errno == EAGAIN) poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, -1);
        else if (errno != EINTR) return false;
    }
    return true;
}

bool descriptor_write(int descriptor, const void *bytes, size_t size) {
    sigset_t raised, before;
    sigemptyset(&raised);
    sigaddset(&raised, SIGPIPE);
    sigaddset(&raised, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &raised, &before);
    bool written = write_all(descriptor, bytes, size);
    int cause = errno;
    if (!written && (cause == EPIPE || cause == EFBIG)) sigtimedwait(&raised, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return written;
}

/* A process that died while writing leaves half a line, which must not swallow the next one. */
static bool ends_in_half_a_line(int descriptor) {
    struct stat status;
    char last = '\n';
    return !fstat(descriptor, &status) && S_ISREG(status.st_mode) && status.st_size > 0 &&
           pread(descriptor, &last, 1, status.st_size - 1) == 1 && last != '\n';
}

bool file_append(const char *path, int flags, const char *lines, size_t size) {
    int descriptor = open(path, O_RDWR | O_APPEND | O_CLOEXEC | O_NOCTTY | flags, 0666);
    if (descriptor < 0) return false;
    /* O_APPEND alone is not atomic on NFS, nor for a write that is cut short. */
    struct flock lock = {.l_type = F_WRLCK, .l_len = 1};
    bool is_locked = !TEMP_FAILURE_RETRY(fcntl(descriptor, F_OFD_SETLKW, &lock));
    off_t end = lseek(descriptor, 0, SEEK_END);
    bool written = (!ends_in_half_a_line(descriptor) || descriptor_write(descriptor, "\n", 1)) &&
                   descriptor_write(descriptor, lines, size);
    int cause = errno;
    /* Half a line would read as damage. */
    if (!written && is_locked && end >= 0) (void)!ftruncate(descriptor, end);
    /* Closing would not unlock it if another thread has forked meanwhile. */
    lock.l_type = F_UNLCK;
    fcntl(descriptor, F_OFD_SETLK, &lock);
    close(descriptor);
    errno = cause;
    return written;
}

/* Closes the descriptor, which may be -1. */
static bool write_and_close(int descriptor, const char *text, size_t size, bool syncs) {
    if (descriptor < 0) return false;
    bool written = descriptor_write(descriptor, text, size) && (!syncs || !fsync(descriptor));
    int cause = errno;
    if (close(descriptor) && written) return false;
    errno = cause;
    return written;
}

static bool replace(const char *path, const char *text, size_t size) {
    char draft[PATH_MAX + 32];
    struct stat old;
    snprintf(draft, sizeof draft, "%s.%d.part", path, (int)getpid());
    unlink(draft);
    int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0 && !stat(path, &old)) fchmod(descriptor, old.st_mode & ACCESSPERMS);
    if (write_and_close(descriptor, text, size, true) && !rename(draft, path)) return true;
    int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

static bool rewrite(const char *path, bool is_stream, size_t limit, void (*write)(FILE *, const char *, void *),
                    void *data) {
    size_t size = 0;
    char *old = limit && !is_stream ? file_read(path, limit, &size) : NULL, *text = NULL;
    if (limit && !is_stream && !old && errno != ENOENT) return false;
    FILE *out = open_memstream(&text, &size);
    if (out) write(out, old ? old : "", data);
    bool is_whole = out && !ferror(out);
    bool written = out && !fclose(out) && is_whole &&
                   (is_stream ? write_and_close(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), text, size, false)
                              : replace(path, text, size));
    free(text);
    free(old);
    return written;
}

/* The lock is the folder's, since the file becomes another. */
bool file_rewrite(const char *path, size_t limit, void (*write)(FILE *out, const char *old, void *data), void *data) {
    struct stat status;
    bool names_descriptor = !strcmp(path, "/dev/stdout") || !strcmp(path, "/dev/stderr");
    if (names_descriptor || (!stat(path, &status) && !S_ISREG(status.st_mode)))
        return rewrite(path, true, limit, write, data);
    char real[PATH_MAX], parent[PATH_MAX];
    if (realpath(path, real)) path = real;
    snprintf(parent, sizeof parent, "%.*s.", (int)(basename(path) - path), path);
    int folder = open(parent, O_RDONLY | O_CLOEXEC);
    if (folder >= 0) TEMP_FAILURE_RETRY(flock(folder, LOCK_EX));
    bool written = rewrite(path, false, limit, write, data);
    int cause = errno;
    if (folder >= 0) flock(folder, LOCK_UN);
    if (folder >= 0) close(folder);
    errno = cause;
    return written;
}

bool file_make_parents(const char *path, unsigned mode) {
    char parent[PATH_MAX];
    size_t length = strlen(path);
    if (length >= sizeof parent) {
        errno = ENAMETOOLONG;
        return false;
    }
    for (size_t i = 1; i < length; i++) {
        if (path[i] != '/') continue;
        memcpy(parent, path, i);
        parent[i] = '\0';
        if (access(parent, F_OK) && mkdir(parent, mode) && errno != EEXIST) return false;
    }
    return true;
}
