/* Reads out the driver's macros. In front of this come probe_lines, a string with a line for each name that is defined,
 * and PROBE_ANY if there is one. Without it there is nothing to run, which the kernel's name shows. */

#ifdef PROBE_ANY
__kernel void probe(__global char *out, uint room) {
    for (uint i = 0; i < sizeof probe_lines && i < room; i++) out[i] = probe_lines[i];
}
#else
__kernel void nothing(void) {}
#endif
