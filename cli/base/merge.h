/* The records of many processes, merged: one finding for each kind and place, and one summary. */
#pragma once

#include "common/options.h"
#include "report/ledger.h"
#include "report/suppress.h"

#include <stdio.h>

struct merged {
    json_t *findings;  /* an array; after merge_finish, errors come first, in the order of their places */
    json_t *unchecked; /* an array, with one record for each kernel and reason */
    json_t *sources;   /* from an id to its text */
    json_t *summary;
    json_t *accepted;    /* an array, like `findings`, of those that are suppressed */
    struct rules rules;  /* the suppressions, each marked if it was used */
    bool program_failed; /* it may not have got to the end */

    /* The rest is the merge's own. */
    const char *json;                   /* the --json pattern of the run that is being collected, or NULL */
    struct ledger reported, suppressed; /* the latter by this merge, and so not in any summary */
    struct ledger suppressed_before;
    json_t *processes; /* those that have no summary yet, each with its findings by id */
    json_t *seen;      /* a set of the facts that have been noted once */
};

/* Gives up if a suppression file is wrong. */
struct merged merge_start(const struct options *options);
/* Returns false for a type that it does not know. */
bool merge_record(struct merged *merged, json_t *record);
/* Notes that a record is missing, which fails the run. The first cause is kept. */
void merge_lose(struct merged *merged, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Ends a file: a process that has no summary by now never wrote one. */
void merge_end_file(struct merged *merged);
void merge_finish(struct merged *merged);
void merge_clear(struct merged *merged);

/* Merges the records of a JSON Lines file, and returns whether it had any; "-" is standard input. Gives up if the file
 * cannot be read or is something else. */
bool merge_file(struct merged *merged, const char *path);
/* Likewise for a stream, which it closes, but without merge_end_file. */
bool merge_stream(struct merged *merged, FILE *in, const char *name);
