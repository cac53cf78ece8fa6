/* Commands that have left order.c's window before the host has seen them end. Of their order only this is kept: each
 * queue has a track, and each set of commands knows the newest that it holds on every track. To follow a command is
 * taken as following all earlier ones of its track, which may hide a race but invents none. order.c's lock guards it
 * all. */
#pragma once

#include "layer/objects/order.h"

enum { ELDERS_KEPT = 4096 };

/* Takes over the reference. Commands that are let go of are put on `*dropped`. */
void elders_add(struct ordered *command, const struct queue *queue, unsigned track, struct ordered **dropped);

/* Adds those that `past` does not hold, and that may use the spaces, to the rivals. */
void elders_find_rivals(const struct tickets *past, const struct usage *usage, struct standing *standing);

void elders_end(const struct tickets *ended, struct ordered **dropped);
/* Of a queue, or of all for NULL. */
void elders_forget(const struct queue *queue, struct ordered **dropped);

/* Retains the command. */
void standing_add_rival(struct standing *standing, struct ordered *rival);
