/* Reading and writing files from inside someone else's process: no descriptor outlives a call or leaks into a child,
 * and no failure raises a signal. Each function that fails leaves the cause in errno. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Returns all that is left to read, with a NUL after its `*size` bytes, for the caller to free. Returns NULL on
 * failure, with EFBIG if there are more than `limit` bytes. */
char *descriptor_read(int descriptor, size_t limit, size_t *size);
char *file_read(const char *path, size_t limit, size_t *size);

/* Writes all of the bytes. A closed pipe or a limit on file size is a failure, not SIGPIPE or SIGXFSZ. */
bool descriptor_write(int descriptor, const void *bytes, size_t size);

/* Adds whole lines to a file that other processes and machines may be adding to. `flags` is 0 or O_CREAT. */
bool file_append(const char *path, int flags, const char *lines, size_t size);

/* Makes each missing directory that leads to `path`. */
bool file_make_parents(const char *path, unsigned mode);
