/* Users' text inside XML and HTML, and the pieces of the text report that other formats quote. */
#pragma once

#include "report/record.h"

#include <stdio.h>

/* Safe both between tags and in a quoted attribute. Characters that XML forbids become U+FFFD. */
void markup_text(FILE *out, const char *text);
void markup_part(FILE *out, const char *text, size_t size);

/* Each returns text with no colour, for the caller to free. */
char *plain_record(void (*print)(FILE *out, const json_t *record, bool color), const json_t *record);
char *plain_place(const json_t *finding, const json_t *place);
