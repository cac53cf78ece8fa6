/* Where the rest of clsan is. Everything is found from the command's own place, so a tree can be moved. The caller
 * frees each path. Each function gives up if its file is missing. */
#pragma once

char *layout_library(void);
char *layout_helper(const char *name);
