/* Kernel text without what changes when it is stored in a host program: white space, quotes, backslashes with the
 * letter of their escape, and bytes outside ASCII. A kernel and the string literals that hold it squeeze alike. */
#pragma once

#include <glib.h>

GString *squeeze(const char *text, size_t size);
/* Where in `text` the squeezed text's byte number `index` came from. */
const char *squeeze_origin(const char *text, size_t size, size_t index);
