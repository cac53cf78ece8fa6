/* Kernel text, as the report sees it: lines, names for whole texts, and comments that accept a finding. Lines end in
 * LF, CRLF or CR, as for a compiler. */
#pragma once

#include "common/cache.h"
#include "report/finding.h"

struct line {
    const char *at; /* NULL if there is no such line */
    size_t size;    /* without its ending */
};

struct id {
    char text[17];
};

/* Takes the next line off `*text`. */
struct line source_next_line(const char **text);
struct line source_line(const char *text, uint64_t number);

struct id id_of(struct digest digest);
/* Names the exact text. */
struct id source_id(const char *text);
/* Names the text without its comments and white space, and so survives lines that move. */
struct id source_program_id(const char *text);

/* Whether a "clsan: ignore" comment, on the place's line or alone on the line above, names the kind. */
bool source_ignores(const struct place *place, enum kind kind);
