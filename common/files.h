/* Reading and writing files from inside someone else's process: no descriptor outlives a call or leaks into a child,
 * and no failure raises a signal. Each function that fails leaves the cause in errno. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Returns all that is left to read, with a NUL after its `*size` bytes, for the caller to free. Returns NULL on
 * failure, with EFBIG if there are more than `limit` bytes. */
char *descriptor_read(int descriptor, size_t limit, size_t *size);
char *file_read(const char *path, size_t limit, size_t *size);

/* Writes all of the bytes. A closed pipe or a limit on file size is a failure, not SIGPIPE or SIGXFSZ. */
bool descriptor_write(int descriptor, const void *bytes, size_t size);

/* Adds whole lines to a file that other processes and machines may be adding to. `flags` is 0 or O_CREAT. */
bool file_append(const char *path, int flags, const char *lines, size_t size);

/* Replaces a file, whole or not at all, with what `write` makes of its old text. That is "" if there is no file or
 * `limit` is 0. Those who rewrite one file take turns. A device or a pipe is just written to. */
bool file_rewrite(const char *path, size_t limit, void (*write)(FILE *out, const char *old, void *data), void *data);

/* Makes each missing directory that leads to `path`. */
bool file_make_parents(const char *path, unsigned mode);
