/* Records as text, in the style of a compiler. Control characters in users' text never reach the terminal. */
#pragma once

#include "report/record.h"

#include <stdio.h>

void text_finding(FILE *out, const json_t *finding, bool color);
/* One line, for a finding whose count has grown since it was shown. */
void text_total(FILE *out, const json_t *finding, bool color);
/* One line, for a finding that has the cause of the one above it. */
void text_follower(FILE *out, const json_t *finding, bool color);
void text_unchecked(FILE *out, const json_t *unchecked, bool color);
/* Any of these with no colour, for the caller to free; or NULL. */
char *text_of(const json_t *record, bool follows);

/* "coadd.cl:14:9" for a side or a note of the finding, or only the kernel's name where there is no line. */
void text_place(FILE *out, const json_t *finding, const json_t *place);
/* The text, with a '?' for each character that a terminal would act on. */
void text_plain(FILE *out, const char *text);
bool text_is_control(uint32_t character);
