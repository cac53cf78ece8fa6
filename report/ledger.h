/* The findings so far, one for each kind and place: those of a process, or those of many that are being merged. */
#pragma once

#include "report/record.h"

/* A zeroed struct is empty. */
struct ledger {
    json_t *findings; /* an array, in the order of arrival */
    json_t *named;    /* from a kind and a place to the first finding that named them */
    bool by_label;    /* a place is new again under each label */
};

/* The earlier finding of this record's kind that names the place of its side 0 ("access") or 1 ("other"), or NULL. The
 * ledger owns it. */
json_t *ledger_earlier(const struct ledger *ledger, const json_t *record, size_t side);
/* The earlier finding that makes this one a repeat, if all of its places have been named; or NULL. */
json_t *ledger_repeated(const struct ledger *ledger, const json_t *record);
/* Keeps a reference to a new finding. */
void ledger_add(struct ledger *ledger, json_t *record);
/* Counts `record` as a repeat of `earlier`, which from now on names its places too. */
void ledger_repeat(struct ledger *ledger, json_t *earlier, const json_t *record);
/* Lists the kernel, the buffer and the sides of `record` among the "variants" of `earlier`, if they are new. */
void ledger_vary(struct ledger *ledger, json_t *earlier, const json_t *record);
void ledger_clear(struct ledger *ledger);
