#include "lifter/ir/refuse.h"

#include "common/wire.h"

#include <glib.h>
#include <stdlib.h>

const char *refusal_name = "";

void refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *reason = g_utf8_make_valid(g_strdup_vprintf(format, arguments), -1);
    va_end(arguments);
    json_dumpf(json_pack("{s:s,s:o}", "refused", reason, "name", wire_from_text(refusal_name)), stdout, JSON_COMPACT);
    exit(0);
}
