#include "rewriter/parse/refuse.h"

#include <glib.h>
#include <jansson.h>
#include <stdlib.h>

void refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *reason = g_utf8_make_valid(g_strdup_vprintf(format, arguments), -1);
    va_end(arguments);
    json_dumpf(json_pack("{s:s}", "refused", reason), stdout, JSON_COMPACT);
    exit(0);
}
