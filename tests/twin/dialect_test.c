/* clang's target follows the sizes that the driver's compiler gave, for devices that no test machine has. */
#include "layer/twin/dialect.h"
#include "layer/twin/macros.h"
#include "tests/support/check.h"

#include <string.h>

static bool chooses(const char *layout, const char *macro, const char *target) {
    const char *why = NULL;
    json_auto_t *macros = json_pack("{s:s,s:s}", MACROS_LAYOUT, layout, macro, "1");
    json_auto_t *dialect = dialect_of(macros, &why);
    if (!dialect) return !target && strstr(why, "sizes");
    return target && !strcmp(json_string_value(json_object_get(dialect, "target")), target);
}

int main(void) {
    CHECK(chooses("884480", "__AMDGCN__", "amdgcn"));
    CHECK(chooses("888880", "__AMD__", "spir64"));
    CHECK(chooses("888880", "__NVPTX__", "nvptx64"));
    CHECK(chooses("444440", "__SPIR__", "spir"));
    CHECK(chooses("844480", "__NVPTX__", NULL));
    return 0;
}
