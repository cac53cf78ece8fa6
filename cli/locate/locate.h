/* Gives the places of findings their "origin": the file that the user would open, and the line there. */
#pragma once

#include "cli/base/merge.h"

/* For --source-root, which may be NULL. Says what it could not find. */
void locate_merged(struct merged *merged, const char *root_pattern);

/* While a program runs. `given` is what locator_search made, and may also list files that are `known` to hold kernel
 * text, and the `copies` in a saved launch. If it `scouts`, this may return true: the same search would find no place
 * of these sources by its text. */
bool locate_live(const json_t *finding, const json_t *sources, const json_t *given);
