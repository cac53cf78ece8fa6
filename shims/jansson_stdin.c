/* Debian's libjansson.a is built for executables, and reaches `stdin` in a way that a shared library cannot. It does so
 * only to name that stream in an error message, so the linker points it here instead. */
#include <stdio.h>

FILE *jansson_stdin __asm__("__wrap_stdin");
