#include "layer/twin/registers.h"

#define LIMIT_OPTION "-cl-nv-maxrregcount"

/* A kernel with more private variables needs the registers itself, or keeps them in a cache that more work-items would
 * crowd. */
enum { FEW_BYTES = 64, SOME_BYTES = 160 };

const char *register_option(const struct rewritten *rewritten, const struct built_kernel *kernels) {
    const struct build *build = rewritten->build;
    if (!rewritten->target.takes_register_limit || rewritten->kernel_count > 1 || build->unit_count > 1 ||
        strstr(build->units[0]->options, LIMIT_OPTION))
        return "";
    word bytes = rewritten->kernels->facts.traits.private_bytes;
    unsigned traits = kernels->switches.traits;
    if (!(traits & SWITCH_RACES) || bytes > SOME_BYTES) return "";
    bool is_light = bytes <= FEW_BYTES && !(traits & (SWITCH_STATE_MACHINE | SWITCH_RELEASE_ACQUIRE));
    return is_light ? LIMIT_OPTION "=40" : LIMIT_OPTION "=64";
}
