/* What only the driver can tell about a source: which macros it has, and what its __has_builtin and the like say.
 * clang's own answers are never used in their place. layer/twin/macros.h gives the form of questions and answers. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* Adds the options that make clang's preprocessor give the driver's answers. */
void answers_as_options(GStrvBuilder *command, json_t *macros);

/* Takes the request of preprocess.h. */
struct questions *questions_new(const json_t *request);
/* Directives to go after the source, which fail if clang differs on an answer that it cannot be made to give. */
char *questions_to_compare(const struct questions *questions);
/* Call with the source, and each file that it included. */
void questions_read(struct questions *questions, const char *text);
/* Takes clang's log, and its output or NULL. Returns the open questions as an object's keys, and sets `*refusal` if the
 * source asks something that cannot be put to the driver. */
json_t *questions_close(struct questions *questions, const char *log, const char *output, const char **refusal);
