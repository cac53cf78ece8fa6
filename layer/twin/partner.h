/* Finds the other side of a race, from the cell as the twin saw it. */
#pragma once

#include "layer/twin/findings.h"

struct partner {
    const struct site_facts *site; /* NULL if the cell no longer knew */
    enum relation relation;
    bool has_global_id;
    uint64_t global_id[3];
};

struct partner partner_of(const struct outcome *outcome, const struct clsan_fault_entry *entry);

/* The global id, offset included, of the work-item that left the entry. */
void fault_global_id(const struct outcome *outcome, const struct clsan_fault_entry *entry, uint64_t global_id[3]);
