/* Answers for further kernels of a program that has been parsed, in case they are asked for next. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* `wish` has the names to leave out, as the keys of "but", and the "patience": how many times as long as this process
 * has worked so far it may take. Those after `asked` come first. Returns an object from names to what `answer` gives,
 * or to null where that refuses, fails or takes too long. */
json_t *others_answer(GPtrArray *units, const char *asked, const json_t *wish,
                      json_t *(*answer)(const char *name, void *data), void *data);
