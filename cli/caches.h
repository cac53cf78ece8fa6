/* A binary that an application cached in a run without clsan has no source to check. So the applications that are known
 * to do that are made to build from source, and their caches are left as they are. Their pools of
 * buffers are switched off too. */
#pragma once

/* Takes over an environment in GLib's form, and returns it with the switches that the user has not set. */
char **caches_bypass(char **environment);
