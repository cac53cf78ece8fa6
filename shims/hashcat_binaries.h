/* A folder in clsan's cache in which an installed hashcat keeps the binaries that it builds under clsan. */
#pragma once

#include <limits.h>
#include <stdbool.h>

/* Makes the folder, and leaves in it only binaries that can be checked. Returns false if there is to be none. */
bool hashcat_prepare_binaries(char folder[PATH_MAX]);
