/* Finds the files that are installed with the library, wherever the tree has been moved. */
#pragma once

#include <limits.h>
#include <stdbool.h>

/* The path of `name` in the folder `clsan` beside the library. False if it cannot be told, or is too long. */
bool home_path(const char *name, char path[PATH_MAX]);

/* Whether the address lies in this copy of the library. */
bool home_holds(const void *address);
