/* Looks in the making of a wrong address for the step that made it wrong. Each cause is named only if its condition is
 * seen to hold in the work-item's own numbers. Each function returns NULL, or an object with the cause's `kind`, its
 * `place` and its facts, which docs/formats.md lists. */
#pragma once

#include "rewriter/explain/story.h"

/* blame_wraps.c. A shift or an overflow. */
json_t *blame_wrap(struct side side, bool is_outside);

/* blame_bounds.c. These are for an access outside its object, */
json_t *blame_overrun(struct side side);
/* and for two work-items that have met. */
json_t *blame_collision(struct side side, struct side other);

/* Whether an address with that offset lies in its object, or an index of that value in its row. */
static inline bool is_inside(struct side side, struct number number) {
    const struct site_facts *site = &side.walk->question.site->facts;
    bool is_index = site->kind == SITE_VALUE;
    int64_t most = is_index ? site->most : side.arrival->root->object->size - site->size;
    return number.is_known && number.integer >= 0 && number.integer <= most;
}
