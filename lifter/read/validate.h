/* What SPIRV-Tools knows of the specification. Its header defines a variable, so only one file can include it. */
#pragma once

#include "lifter/read/module.h"

/* Its name without the "Op", or NULL. */
const char *known_opcode(SpvOp opcode);
/* Refuses one that is invalid. */
void validate(const struct module *module);
