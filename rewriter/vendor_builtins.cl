/* Built-ins that a driver has and clang's header lacks: NVIDIA takes 64-bit integers in atomic_add and its like. */

#define CLSAN_DECLARE(T, name, ...) T __attribute__((overloadable)) atomic_##name(__VA_ARGS__);
#define CLSAN_ATOMICS(T, P)                                                                                            \
    CLSAN_DECLARE(T, add, P, T) CLSAN_DECLARE(T, sub, P, T) CLSAN_DECLARE(T, min, P, T) CLSAN_DECLARE(T, max, P, T)    \
    CLSAN_DECLARE(T, and, P, T) CLSAN_DECLARE(T, or, P, T) CLSAN_DECLARE(T, xor, P, T) CLSAN_DECLARE(T, xchg, P, T)    \
    CLSAN_DECLARE(T, inc, P) CLSAN_DECLARE(T, dec, P) CLSAN_DECLARE(T, cmpxchg, P, T, T)

#ifndef __cplusplus
CLSAN_ATOMICS(long, volatile __global long *)
CLSAN_ATOMICS(long, volatile __local long *)
CLSAN_ATOMICS(ulong, volatile __global ulong *)
CLSAN_ATOMICS(ulong, volatile __local ulong *)
#endif
