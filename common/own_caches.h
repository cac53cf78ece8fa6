/* What the command and the library agree on, to keep applications from loading binaries that they cached without clsan.
 */
#pragma once

/* An empty folder that lasts as long as the run. */
#define OWN_CACHES_VARIABLE "CLSAN_RUN_CACHE"
