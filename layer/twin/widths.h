/* Shares out the 64 bits of a race cell for one launch. */
#pragma once

#include "device/layout.h"
#include "layer/twin/switches.h"

/* Sets the plan's layouts and the parts of its time. Returns false if the launch has too many work-items to number. */
bool widths_choose(const struct launch *launch, const struct twin_kernel *kernel, const struct switches *switches,
                   const bool has_cells[2], struct clsan_plan *plan);
/* The CLSAN_KEEPS_ parts that the kernel's cells have. */
unsigned widths_parts(const struct kernel_facts *facts, bool is_local);
/* The layout of local memory's cells, if it is the same in all launches of a build, and so a constant there; else 0. */
ulong widths_built_in(const struct twin_kernel *kernel, const struct switches *switches);
