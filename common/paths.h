/* File names in options. They are patterns: %p stands for the process id, and %% for a per cent sign. Each function
 * returns a string for the caller to free, or NULL if memory ran out. */
#pragma once

#include <sys/types.h>

/* The pattern with the working directory in front, so that it names the same file after a change of directory. */
char *path_anchor(const char *pattern);
char *path_expand(const char *pattern, pid_t pid);

/* No pattern: the name by which an editor that starts in the working directory opens `file`, which if it is relative
 * counts from `directory`. That may be NULL. Returns NULL if there is no such file. */
char *path_to_open(const char *directory, const char *file);
