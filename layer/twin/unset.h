/* Matches the uses of unset values that a twin left in its table with their origins. A read of shared memory that
 * nothing wrote has an entry of its own, which is a finding only if its value was used. */
#pragma once

#include "layer/twin/findings.h"

/* For an entry of an unwritten read: a use that its value reached, or NULL. */
const struct clsan_fault_entry *unset_use_of(const struct outcome *outcome, const struct clsan_fault_entry *read);
/* Whether the entry is such a read whose value was followed, and thrown away. */
bool unset_was_dropped(const struct outcome *outcome, const struct clsan_fault_entry *entry);
/* For an entry of a use: the next private variable after `previous` that its value may have come from, or NULL. */
const struct site_facts *unset_variable_of(const struct outcome *outcome, const struct clsan_fault_entry *use,
                                           const struct site_facts *previous);
/* Whether the launch threw an unset value away. Another may use it, if what flow_varies names is different. */
bool unset_any_dropped(const struct outcome *outcome);
