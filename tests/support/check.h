/* The one assertion of the C tests. Unlike assert, it is never compiled out. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) check_holds((condition), #condition, __FILE__, __LINE__)

static inline void check_holds(bool holds, const char *condition, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, condition);
    exit(EXIT_FAILURE);
}
