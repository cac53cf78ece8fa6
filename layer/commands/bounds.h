/* bad-transfer: a side that does not fit its memory, or a copy whose sides overlap. */
#pragma once

#include "layer/commands/transfer.h"

/* Before the driver's call. Returns an error for an overrun of SVM or USM, which a driver would carry out. */
cl_int bounds_check(const struct transfer *transfer);
/* After the driver has refused the call. Only it knows whether an image's origin names a level of a mipmap. */
void bounds_check_images(const struct transfer *transfer);
