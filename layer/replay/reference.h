/* The builds that a replay compares. All but the application's own live in contexts of clsan's, which the application
 * never sees, and are kept for later launches. Only collectors call this, so one thread at a time. */
#pragma once

#include "layer/replay/capture.h"

enum version {
    VERSION_OWN,       /* the application's build; or, if the kernel prints, the same without printf */
    VERSION_REFERENCE, /* unoptimised, or for the device that --replay names */
    VERSION_UNFUSED    /* the reference, with multiplications and additions rounded apart */
};

/* Runs that version on the captured inputs. The caller frees `*results`, even on failure. */
bool reference_run(struct capture *capture, const struct launch *launch, enum version version, struct file **results,
                   struct trouble *trouble);

/* The device that --replay names, or NULL if it names none or there is no such device. */
cl_device_id reference_device(void);
