/* What applications may ask of clsan itself. */
#pragma once

/* The function that has this name in include/clsan.h, or NULL. */
void *api_function(const char *wanted);
