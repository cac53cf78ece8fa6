/* Finds the real loader, although clsan has taken its name. */
#pragma once

/* The next definition of one of the loader's functions, or NULL. The first call opens the loader that the code at
 * `caller` would have been given without clsan. Calls must not overlap with the first. */
void *loader_function(const char *name, const void *caller);
