/* The host's memory under objects that were made with CL_MEM_USE_HOST_PTR, which must last as long as they are used. */
#pragma once

#include "layer/commands/command.h"

/* Follows the call that made the object, which may be NULL. */
void backings_add(struct memory *memory);

/* Before the driver's call. Each returns an error if a command would use memory that is gone. */
cl_int backings_admit_transfer(const struct transfer *transfer);
cl_int backings_admit_launch(struct launch *launch);

/* The host's addresses that a use comes to. False if its memory has none that is worth watching. */
bool backings_addresses(const struct use *use, struct range *addresses);
/* Whether only the host can have changed what lies under the object. A driver that has written to a copy of its own may
 * bring that back at any time. */
bool backings_is_steady(const struct memory *memory);
/* Some command that clsan could not follow may have written to any object. */
void backings_distrust(void);
/* Whether an object lies there whose root is not that of `own`, which may be NULL. */
bool backings_overlap(struct range addresses, const struct memory *own);

/* Sees to it that these checks hear when the block that holds the address is freed, if that can be. */
void backings_watch_heap(uint64_t address);
