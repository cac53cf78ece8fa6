/* Finds places in kernel text among the files that it is offered. */
#pragma once

#include "report/record.h"

struct unmatched {
    size_t missing, ambiguous;
};

/* Files are named from `root`, a real path that outlives the matcher. */
struct matcher *matcher_new(const char *root);
/* `sources` leads from ids to texts. */
void matcher_want(struct matcher *matcher, json_t *place, const json_t *sources);
/* Before any offer: also looks whether any other place of the sources could be found. */
void matcher_scout(struct matcher *matcher, const json_t *sources);
/* Whether that has shown that none could, in the files that were offered. */
bool matcher_is_hopeless(const struct matcher *matcher);
/* A match in a file that is not trusted counts only if it is sure. Returns how many bytes were read. */
size_t matcher_offer(struct matcher *matcher, const char *path, bool is_trusted);
/* Whether every place has a match that is sure. */
bool matcher_is_sure(const struct matcher *matcher);
/* Gives each place that was found its "origin", and frees the matcher. */
struct unmatched matcher_end(struct matcher *matcher);

/* A new origin, with the `file` for a real path, and the root as its `directory` if it is under that. */
json_t *origin_in(const char *root, const char *path);
