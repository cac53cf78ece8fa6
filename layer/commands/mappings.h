/* The regions that the host has mapped, and the commands that use them meanwhile. */
#pragma once

#include "layer/commands/command.h"

/* Follows a map that succeeded. Its command has been placed. */
void mappings_open(const struct transfer *map, const struct command *command);
/* Follows an unmap that succeeded. Returns whether its mapping was known, and then sets `*use` to the region. */
bool mappings_close(const struct transfer *unmap, struct use *use);

/* Reports a command, which has been placed, if it writes a mapped region or reads one that is mapped for writing. */
void mappings_check(struct command *command);

/* The root's record is dying. */
/* Whether any part of the memory's root is mapped. */
bool mappings_any(const struct memory *memory);
