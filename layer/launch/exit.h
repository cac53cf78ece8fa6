/* The end of the process: what is still running is collected while the driver works, and the summary comes last. */
#pragma once

/* Call before leaving anything pending. */
void exit_watch(void);
