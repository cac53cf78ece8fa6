/* Options that let a compiler reorder arithmetic on floats let it choose one order for the original and another for the
 * twin. Such a twin writes to stand-ins, which are copies of its buffers, and the original then gives the results. */
#pragma once

#include "layer/twin/execution.h"

struct stand_ins;

/* Whether the proof leaves nothing that a twin would have to keep the kernel from doing. */
bool original_is_harmless(const struct kernel_facts *facts, const struct proof *proof);

/* Fills them, and gives them to `twin` in place of its arguments. NULL if the twin is to give the results itself, and
 * then its arguments are the application's. */
struct stand_ins *stand_ins_take(const struct execution *execution, cl_kernel twin, struct chain *chain);
/* If the twin was enqueued, enqueues the original after it. Accepts NULL, and frees the rest. */
void stand_ins_finish(struct stand_ins *stand_ins, bool is_enqueued, struct chain *chain);
