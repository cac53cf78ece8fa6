#include "layer/twin/dialect.h"

#include "layer/process/reasons.h"
#include "layer/twin/macros.h"

#include <string.h>

static bool has(const json_t *macros, const char *name) { return json_is_string(json_object_get(macros, name)); }

static int number(const json_t *macros, const char *name) {
    return has(macros, name) ? (int)strtol(json_string_value(json_object_get(macros, name)), NULL, 10) : 0;
}

/* The sizes of pointers decide every struct's layout. Among targets that agree on them, only assembly differs. */
static const char *triple_for(const json_t *macros, const char *sizes) {
    bool is_ptx = has(macros, "__NVPTX__") || has(macros, "__NV_CL_C_VERSION");
    if (!strncmp(sizes, "8888", REAL_LITERAL_SIZE)) return is_ptx ? "nvptx64" : "spir64";
    if (!strncmp(sizes, "4444", REAL_LITERAL_SIZE)) return is_ptx ? "nvptx" : "spir";
    return strncmp(sizes, "8844", REAL_LITERAL_SIZE) ? NULL : "amdgcn";
}

json_t *dialect_of(const json_t *macros, const char **why) {
    const char *layout = json_string_value(json_object_get(macros, MACROS_LAYOUT));
    const char *triple = layout && strlen(layout) == LAYOUT_FACTS ? triple_for(macros, layout) : NULL;
    *why = triple ? REASON_NO_MEMORY : "clang has no target with the sizes of this device's pointers";
    if (!triple) return NULL;
    int cpp = number(macros, "__OPENCL_CPP_VERSION__");
    int version = cpp ? (cpp == 100 ? 200 : 300) : number(macros, "__OPENCL_C_VERSION__");
    bool is_generic = layout[PLAIN_POINTERS_ARE_PRIVATE] == '0' &&
                      (version == 200 || (version > 200 && has(macros, "__opencl_c_generic_address_space")));
    /* clang has the rest of 2.0 without generic pointers only as 3.0. */
    if (version > 300 || (version == 200 && !is_generic)) version = 300;
    return json_pack("{s:s,s:i,s:i,s:b,s:b}", "target", triple, "version", version < 120 ? 120 : version, "cpp", cpp,
                     "generic", is_generic, "single_constants", layout[REAL_LITERAL_SIZE] == '4');
}
