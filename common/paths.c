/* Anchors and expands the patterns that name files. */
#include "common/paths.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PID_DIGITS = 11 };

char *path_anchor(const char *pattern) {
    char *directory = pattern[0] == '/' ? NULL : getcwd(NULL, 0);
    if (!directory) return strdup(pattern);
    size_t size = strlen(pattern) + 1;
    char *anchored = malloc(2 * strlen(directory) + 1 + size), *end = anchored;
    if (anchored) {
        for (const char *at = directory; *at; at++) {
            if (*at == '%') *end++ = '%';
            *end++ = *at;
        }
        *end++ = '/';
        memcpy(end, pattern, size);
    }
    free(directory);
    return anchored;
}

char *path_expand(const char *pattern, pid_t pid) {
    char *path = malloc(strlen(pattern) * PID_DIGITS + 1), *end = path;
    if (!path) return NULL;
    for (const char *at = pattern; *at; at++) {
        if (at[0] == '%' && at[1] == 'p') {
            end += snprintf(end, PID_DIGITS + 1, "%d", (int)pid);
            at++;
        } else {
            *end++ = *at;
            if (at[0] == '%' && at[1] == '%') at++;
        }
    }
    *end = '\0';
    return path;
}

char *path_to_open(const char *directory, const char *file) {
    char joined[PATH_MAX], real[PATH_MAX], here[PATH_MAX];
    bool joins = directory && *directory && *file != '/';
    if (snprintf(joined, sizeof joined, "%s%s%s", joins ? directory : "", joins ? "/" : "", file) >= PATH_MAX)
        return NULL;
    if (!realpath(joined, real)) return NULL;
    size_t length = getcwd(here, sizeof here) ? strlen(here) : 0;
    return strdup(length && !strncmp(real, here, length) && real[length] == '/' ? real + length + 1 : real);
}
