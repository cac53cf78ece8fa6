/* Which places in order.c's window may hold a command that uses some memory, so that a command need not look at each of
 * those that are pending on other queues. order.c's lock guards it all. */
#pragma once

#include "layer/objects/order.h"

void users_add(ticket command, unsigned track, const struct usage *usage);
/* The command has left its place, or ended. */
void users_remove(ticket command, unsigned track, const struct usage *usage);

/* Clears those of a set's bits whose places hold no command that may clash with `usage`. Returns whether any is left.
 */
bool users_narrow(uint64_t bits[ORDER_WORDS], const struct usage *usage);
