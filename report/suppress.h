/* Suppression files, which docs/suppressions.md describes. */
#pragma once

#include "common/kinds.h"
#include "report/record.h"

#include <stdio.h>

#define SUPPRESS_BLANKS " \t\v\f"
enum { SUPPRESS_FILE_LIMIT = 16 << 20 };

/* A zeroed struct has no rules. */
struct rules {
    json_t *all;      /* an array. Each has its "file", "line", "text" and "kinds", and its conditions under "if" */
    json_t *index;    /* see suppress_match.c */
    unsigned lengths; /* a bit for the length of each key of the index */
};

/* Adds the rules of a file. `complain` gets a message for each wrong line, or for a file that cannot be read, and the
 * result is then false. */
bool suppress_load(struct rules *rules, const char *path, void (*complain)(const char *format, ...));
/* Likewise for the contents of a file. */
bool suppress_parse(struct rules *rules, const char *path, const char *text, size_t size,
                    void (*complain)(const char *format, ...));
/* Likewise for built_in.supp, whose rules need not be used. */
void suppress_load_built_in(struct rules *rules, void (*complain)(const char *format, ...));
void suppress_add(struct rules *rules, json_t *rule);
void suppress_clear(struct rules *rules);

/* Whether any rule accepts the finding, which then names one as "suppressed_by". Each that does is marked as "used". */
bool suppress_matches(const struct rules *rules, json_t *finding);
/* A new string, which is the one notice of all rules that are not marked; or NULL. */
json_t *suppress_unused(const struct rules *rules);

/* Writes rules that accept an array of findings, with their variants. */
void suppress_generate(FILE *out, const json_t *findings);

/* Each of these two replaces the file whole or not at all, and leaves the cause of a failure in errno. */

/* Saves the generated rules, after those that the file has if `adds`. */
bool suppress_save(const char *path, const json_t *findings, bool adds);
/* Takes out the file's unused rules that name only `kinds`, with their comments, and counts them. */
bool suppress_prune(const char *path, const struct rules *rules, kind_set kinds, size_t *count);
