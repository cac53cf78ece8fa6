/* Reads out the driver's answers. In front of this come clsan_lines, a string with a line for each answer, and
 * CLSAN_ANY if there is one. Without it there is nothing to run, which the kernel's name shows. The first line that is
 * written has a digit for each fact of the layout, in the order of `enum layout_fact`. */

#if defined(__clang__) && !defined(__cplusplus) && __OPENCL_C_VERSION__ >= 200
#define CLSAN_ONLY_PRIVATE __builtin_types_compatible_p(int *, __private int *)
#else
#define CLSAN_ONLY_PRIVATE 0
#endif

#ifdef CLSAN_ANY
__kernel void probe(__global char *clsan_out, uint clsan_room) {
    uint clsan_at = 0;
    clsan_out[clsan_at++] = '0' + sizeof(__global int *);
    clsan_out[clsan_at++] = '0' + sizeof(__constant int *);
    clsan_out[clsan_at++] = '0' + sizeof(__local int *);
    clsan_out[clsan_at++] = '0' + sizeof(__private int *);
    clsan_out[clsan_at++] = '0' + sizeof(1.0);
    clsan_out[clsan_at++] = '0' + CLSAN_ONLY_PRIVATE;
    clsan_out[clsan_at++] = '\n';
    for (uint clsan_i = 0; clsan_i < sizeof clsan_lines && clsan_at < clsan_room; clsan_i++)
        clsan_out[clsan_at++] = clsan_lines[clsan_i];
}
#else
__kernel void nothing(void) {}
#endif
