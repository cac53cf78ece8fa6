/* Has a twin note what it touches, for command-race, where no proof can tell. That costs an atomic for many accesses,
 * so it is done only where commands can overlap, and there for the first few like launches of a twin that runs anyway.
 * Once a race of the kernel's has been left in doubt, and under --check=all, it is done always. */
#pragma once

#include "layer/twin/plan.h"

/* Sets `launch->touches` if the launch is to be noted; a twin must then run, even where its verdict is remembered. */
void touches_choose(struct launch *launch, struct twin_kernel *kernel, const struct survey *survey,
                    struct strategy *strategy, bool is_unproved);

/* Each does nothing for a launch that is not noted. */
void touches_switch_on(const struct launch *launch, const struct twin_kernel *kernel, uint8_t *checks);
void touches_add_to_plan(const struct launch *launch, struct plan *plan);
/* `results` is NULL if there are none. */
void touches_collect(const struct launch *launch, const struct survey *survey, const struct clsan_results *results);
