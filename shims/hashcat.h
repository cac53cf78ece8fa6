/* hashcat has no switch for its cache of binaries, which it keeps under XDG_CACHE_HOME. That variable also places the
 * caches of drivers, of clsan and of every other program. But hashcat reads it before it first calls OpenCL, so in that
 * process alone, and until that call, it names the run's own folder. */
#pragma once

/* Call before a driver is loaded. */
void hashcat_restore_environment(void);
