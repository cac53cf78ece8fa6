/* Gives back device memory that clsan can spare, when the application is short of it. */
#pragma once

#include "layer/objects/records.h"

/* After an allocation or enqueue of the application's gave `status`: if that was for want of memory, frees what clsan
 * can spare. Returns whether the call is worth making again. Accepts NULL. */
bool context_make_room(struct context *context, cl_int status);
bool context_make_room_by_handle(cl_context context, cl_int status);
