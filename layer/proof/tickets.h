/* A counter that atomics only raise hands out each number once. Work-items that take their places from it never meet.
 */
#pragma once

#include "layer/proof/integers.h"
#include "layer/proof/overlap.h"

/* The result of the increment that the trace has just noted. */
struct affine ticket_take(struct trace *trace, struct integer_type type);

/* Whether two accesses are unordered and may share a byte, whatever their kinds. */
typedef bool meeting_test(const void *data, const struct access *a, const struct access *b);
/* Whether the pair's tickets show that it cannot overlap. */
bool tickets_part(struct trace *trace, const struct pair *pair, meeting_test *may_meet, const void *data);
