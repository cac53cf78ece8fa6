/* Runs one of clsan's helper programs, unseen by the application's SIGCHLD handler and its waits. */
#pragma once

#include <stddef.h>

/* Gives the helper `name` the request on its standard input, and returns all of its standard output, with a NUL after
 * it, for the caller to free. Returns NULL, and a constant reason in `*why`, if it is missing, dies or hangs. */
char *helper_run(const char *name, const char *request, size_t request_size, const char **why);
