/* OpenCL's error codes in words. */
#pragma once

/* "CL_INVALID_VALUE", or NULL for a code that the core specification lacks. */
const char *status_name(int status);
/* What it means where nothing more is known, as a clause; or NULL. */
const char *status_meaning(int status);
