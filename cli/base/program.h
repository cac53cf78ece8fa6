/* Starting the user's program with the library inside it. */
#pragma once

/* Takes over an environment in GLib's form, and returns it with the library preloaded. */
char **program_preload(char **environment);
/* Likewise for the library that follows malloc. */
char **program_preload_heap(char **environment);

/* Runs the program to its end, passing signals on to it. Returns its status as a shell gives it. */
int program_run(char **args, char **environment);
