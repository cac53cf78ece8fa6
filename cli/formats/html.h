/* The parts of the HTML page that have files of their own. */
#pragma once

#include "report/record.h"

#include <stdio.h>

/* The kernel's text around each place of the finding, with the places marked. */
void html_listing(FILE *out, const json_t *finding, const json_t *sources);
/* A drawing of the buffer and the bytes that were hit, if the finding says where they are. */
void html_buffer(FILE *out, const json_t *finding);
/* "write by work-item (3,0)", or as much of that as is known, for the caller to free. */
char *html_side_label(const json_t *finding, const json_t *side);
