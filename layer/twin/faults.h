/* Reads the table of faults that a twin left: what each entry is about, and whether it is worth a finding. */
#pragma once

#include "layer/twin/findings.h"

/* A stray store of an unchecked kernel's could have left anything in the table. The rest needs an entry that is sound.
 */
bool fault_is_sound(const struct outcome *outcome, const struct clsan_fault_entry *entry);
/* Whether another in the table makes the entry needless or doubtful. */
bool fault_is_explained(const struct outcome *outcome, const struct clsan_fault_entry *entry);

enum kind fault_finding_kind(const struct outcome *outcome, const struct clsan_fault_entry *entry);
bool fault_is_race(const struct clsan_fault_entry *entry);
/* Either is NULL if there is none. */
const struct site_facts *outcome_site(const struct outcome *outcome, uint64_t index);
const struct surveyed *fault_object(const struct outcome *outcome, const struct clsan_fault_entry *entry);
