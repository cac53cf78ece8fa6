/* A saved launch has its source preprocessed if that included files, so the lines are no longer the user's. Beside it
 * lies the text with its line markers and the files that they name. Under `clsan rerun` the twin is made from those,
 * for as long as the source has not been edited, and so a finding has the places that it had in the application. */
#pragma once

#include "common/cache.h"
#include "layer/objects/records.h"

#include <jansson.h>

/* The file's name, from the id of the saved source. */
#define SAVED_PLACES "places-%s.json"

/* `preprocessed` is the preprocessor's answer for the unit. Both do nothing outside of a rerun. */
void saved_restore_places(json_t *preprocessed, const struct unit *unit);
void saved_identify(struct digest *key, const struct unit *unit);
