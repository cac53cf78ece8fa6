/* The facts of a finding, as a record. report/wording.h adds the sentences. */
#pragma once

#include "report/finding.h"
#include "report/record.h"

/* Returns a new record. Each side has a "place" that is equal for equal places, in any process. */
json_t *describe_finding(const struct finding *finding);

/* Adds what is known of a place to an object: its file, line and column, and the line's text. */
void describe_place(json_t *object, const struct place *place);

/* Adds an object under `key`, if anything is known of the place. */
void describe_host_place(json_t *object, const char *key, const struct host_place *place);

const char *handle_name(enum handle_type type);
const char *refusal_name(enum refusal_cause cause);
const char *operation_name(enum operation operation);
const char *space_name(enum space space);
