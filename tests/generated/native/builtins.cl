/* The built-in functions that generated kernels call, for the host, written from the OpenCL C specification. */
#include "scopes.cl"

#define FUNCTION __attribute__((overloadable))

void oracle_give_up(constant char *why);
void oracle_barrier(uint flags);
size_t oracle_query(uint what, uint dimension);
void *oracle_load(ulong address, size_t size, size_t alignment, ulong mask, uint line);
void oracle_store(ulong address, const void *bytes, size_t size, size_t alignment, ulong mask, uint line);
void *oracle_atomic(ulong address, size_t size);
void *oracle_scoped_atomic(ulong address, size_t size, bool is_narrow);
void oracle_fence(bool releases, bool acquires);
void oracle_floats(const float *values, size_t lanes, size_t apart, uint line);
ulong oracle_pixel(write_only image2d_t image, int x, int y);
event_t oracle_copy(ulong to, ulong from, size_t size, size_t count, size_t to_stride, size_t from_stride, event_t event);
void oracle_wait(int count, ulong events);

FUNCTION size_t get_global_id(uint d) { return oracle_query(0, d); }
FUNCTION size_t get_local_id(uint d) { return oracle_query(1, d); }
FUNCTION size_t get_group_id(uint d) { return oracle_query(2, d); }
FUNCTION size_t get_global_offset(uint d) { return oracle_query(3, d); }
FUNCTION size_t get_global_size(uint d) { return oracle_query(4, d); }
FUNCTION size_t get_local_size(uint d) { return oracle_query(5, d); }
FUNCTION size_t get_num_groups(uint d) { return oracle_query(6, d); }
FUNCTION uint get_work_dim(void) { return oracle_query(7, 0); }
FUNCTION void barrier(cl_mem_fence_flags flags) { oracle_barrier(flags); }

/* Wide enough for any sum of two integers, and for the products of 32-bit ones. */
typedef __int128 wide;

static wide limited(wide x, wide low, wide high) { return x < low ? low : x > high ? high : x; }

static void need(bool condition) {
    if (!condition) oracle_give_up("a built-in's argument");
}

#define INTEGERS(F)                                                                                                    \
    F(char, uchar, char, CHAR_MIN, CHAR_MAX)                                                                           \
    F(uchar, uchar, char, 0, UCHAR_MAX)                                                                                \
    F(short, ushort, short, SHRT_MIN, SHRT_MAX)                                                                        \
    F(ushort, ushort, short, 0, USHRT_MAX)                                                                             \
    F(int, uint, int, INT_MIN, INT_MAX)                                                                                \
    F(uint, uint, int, 0, UINT_MAX)                                                                                    \
    F(long, ulong, long, LONG_MIN, LONG_MAX)                                                                           \
    F(ulong, ulong, long, 0, ULONG_MAX)

#define FROM_ANY(F, ...)                                                                                               \
    F(char, __VA_ARGS__) F(uchar, __VA_ARGS__) F(short, __VA_ARGS__) F(ushort, __VA_ARGS__) F(int, __VA_ARGS__)        \
    F(uint, __VA_ARGS__) F(long, __VA_ARGS__) F(ulong, __VA_ARGS__) F(float, __VA_ARGS__)

#define WIDTHS(F, ...) F(2, __VA_ARGS__) F(3, __VA_ARGS__) F(4, __VA_ARGS__) F(8, __VA_ARGS__)

#define BY_LANE(N, T, lane)                                                                                            \
    {                                                                                                                  \
        T##N result = 0;                                                                                               \
        for (int i = 0; i < N; i++) result[i] = lane;                                                                  \
        return result;                                                                                                 \
    }

#define CONVERT_VECTOR(N, From, T) FUNCTION T##N convert_##T##N(From##N x) BY_LANE(N, T, convert_##T(x[i]))
#define CONVERT(From, T)                                                                                               \
    FUNCTION T convert_##T(From x) { return (T)x; }                                                                    \
    WIDTHS(CONVERT_VECTOR, From, T)
#define SATURATE(From, T, low, high)                                                                                   \
    FUNCTION T convert_##T##_sat(From x) { return limited(x, low, high); }

#define MOVES(N, T, space)                                                                                             \
    FUNCTION T##N vload##N(size_t at, const space T *p) {                                                              \
        const T *lanes = oracle_load((ulong)(p + at * N), N * sizeof(T), sizeof(T), ULONG_MAX, 0);                     \
        BY_LANE(N, T, lanes[i])                                                                                        \
    }
#define STORES(N, T, space)                                                                                            \
    MOVES(N, T, space)                                                                                                 \
    FUNCTION void vstore##N(T##N x, size_t at, space T *p) {                                                           \
        oracle_store((ulong)(p + at * N), &x, N * sizeof(T), sizeof(T), ULONG_MAX, 0);                                 \
    }

#define NUMBER_VECTOR(N, T, U, S)                                                                                      \
    FUNCTION T##N min(T##N a, T##N b) BY_LANE(N, T, min(a[i], b[i]))                                                   \
    FUNCTION T##N max(T##N a, T##N b) BY_LANE(N, T, max(a[i], b[i]))                                                   \
    FUNCTION T##N select(T##N a, T##N b, S##N c) BY_LANE(N, T, c[i] < 0 ? b[i] : a[i])                                 \
    STORES(N, T, global) STORES(N, T, local) STORES(N, T, private) MOVES(N, T, constant)

#define NUMBER(T, U, S)                                                                                                \
    FUNCTION T min(T a, T b) { return b < a ? b : a; }                                                                 \
    FUNCTION T max(T a, T b) { return a < b ? b : a; }                                                                 \
    FUNCTION T clamp(T x, T low, T high) { return need(low <= high), min(max(x, low), high); }                         \
    FUNCTION T select(T a, T b, S c) { return c ? b : a; }                                                             \
    FUNCTION T select(T a, T b, U c) { return c ? b : a; }                                                             \
    FROM_ANY(CONVERT, T) WIDTHS(NUMBER_VECTOR, T, U, S)

#define BITS(T) (8 * (int)sizeof(T))
#define INTEGER(T, U, S, low, high)                                                                                    \
    NUMBER(T, U, S) FROM_ANY(SATURATE, T, low, high)                                                                   \
    FUNCTION U abs(T x) { return need(!low || x != low), x < 0 ? -(wide)x : x; }                                       \
    FUNCTION U abs_diff(T a, T b) { return (wide)max(a, b) - min(a, b); }                                              \
    FUNCTION T add_sat(T a, T b) { return limited((wide)a + b, low, high); }                                           \
    FUNCTION T sub_sat(T a, T b) { return limited((wide)a - b, low, high); }                                           \
    FUNCTION T hadd(T a, T b) { return ((wide)a + b) >> 1; }                                                           \
    FUNCTION T rhadd(T a, T b) { return ((wide)a + b + 1) >> 1; }                                                      \
    FUNCTION T mul_hi(T a, T b) { return (unsigned long long)a * b >> BITS(T); }                                       \
    FUNCTION T bitselect(T a, T b, T c) { return (a & ~c) | (b & c); }                                                 \
    FUNCTION T popcount(T x) { return __builtin_popcountl((U)x); }                                                     \
    FUNCTION T clz(T x) { return x ? __builtin_clzl((U)x) - 64 + BITS(T) : BITS(T); }                                  \
    FUNCTION T rotate(T x, T by) {                                                                                     \
        unsigned long long shifted = (unsigned long long)(U)x << (by & (BITS(T) - 1));                                 \
        return shifted | shifted >> BITS(T);                                                                           \
    }

INTEGERS(INTEGER)
NUMBER(float, uint, int)
FUNCTION float fabs(float x) { return __builtin_fabsf(x); }
FUNCTION uint upsample(ushort high, ushort low) { return (uint)high << 16 | low; }
FUNCTION ushort upsample(uchar high, uchar low) { return high << 8 | low; }

#define NARROW_PRODUCTS(T, low, high)                                                                                  \
    FUNCTION T mad24(T a, T b, T c) {                                                                                  \
        wide exact = (wide)a * b + c;                                                                                  \
        need(limited(a, low, high) == a && limited(b, low, high) == b && (!low || exact == (T)exact));                 \
        return exact;                                                                                                  \
    }                                                                                                                  \
    FUNCTION T mul24(T a, T b) { return mad24(a, b, (T)0); }
NARROW_PRODUCTS(int, -(1 << 23), (1 << 23) - 1)
NARROW_PRODUCTS(uint, 0, (1 << 24) - 1)

#define TESTS(N, T)                                                                                                    \
    FUNCTION int any(T##N x) {                                                                                         \
        int found = 0;                                                                                                 \
        for (int i = 0; i < N; i++) found |= x[i] < 0;                                                                 \
        return found;                                                                                                  \
    }                                                                                                                  \
    FUNCTION int all(T##N x) { return !any(~x); }
WIDTHS(TESTS, char) WIDTHS(TESTS, short) WIDTHS(TESTS, int) WIDTHS(TESTS, long)

#define ATOMIC(T, space, name, result, ...)                                                                            \
    FUNCTION T atomic_##name(volatile space T *p, ##__VA_ARGS__) {                                                     \
        T *bytes = oracle_atomic((ulong)p, sizeof(T)), old = *bytes;                                                   \
        *bytes = result;                                                                                               \
        return old;                                                                                                    \
    }
#define ATOMICS(T, space)                                                                                              \
    ATOMIC(T, space, inc, old + 1U) ATOMIC(T, space, dec, old - 1U) ATOMIC(T, space, xchg, x, T x)                     \
    ATOMIC(T, space, add, (uint)old + x, T x) ATOMIC(T, space, sub, (uint)old - x, T x)                                \
    ATOMIC(T, space, min, min(old, x), T x) ATOMIC(T, space, max, max(old, x), T x)                                    \
    ATOMIC(T, space, and, old & x, T x) ATOMIC(T, space, or, old | x, T x) ATOMIC(T, space, xor, old ^ x, T x)         \
    ATOMIC(T, space, cmpxchg, old == expected ? x : old, T expected, T x)
ATOMICS(int, global) ATOMICS(uint, global) ATOMICS(int, local) ATOMICS(uint, local)

FUNCTION float sqrt(float x) {
    float values[] = {x, x, __builtin_elementwise_sqrt(x)};
    oracle_floats(values, 1, 1, 0);
    return values[2];
}

FUNCTION void write_imagei(write_only image2d_t image, int2 at, int4 colour) {
    oracle_store(oracle_pixel(image, at.x, at.y), &colour, sizeof colour, sizeof colour, ULONG_MAX, 0);
}

#define COPIES(T, To, From, to_stride, from_stride)                                                                    \
    FUNCTION event_t async_work_group_strided_copy(To T *to, const From T *from, size_t count, size_t stride,          \
                                                   event_t event) {                                                    \
        return oracle_copy((ulong)to, (ulong)from, sizeof(T), count, to_stride, from_stride, event);                   \
    }                                                                                                                  \
    FUNCTION event_t async_work_group_copy(To T *to, const From T *from, size_t count, event_t event) {                \
        return async_work_group_strided_copy(to, from, count, 1, event);                                               \
    }
#define BOTH_WAYS(T) COPIES(T, local, global, 1, stride) COPIES(T, global, local, stride, 1)
BOTH_WAYS(uchar) BOTH_WAYS(int) BOTH_WAYS(float)

/* clang declares it with a generic pointer, which OpenCL C 1.2 cannot spell. */
void wait_for(int count, event_t *events) __asm__("_Z17wait_group_eventsiPU9CLgeneric9ocl_event");
void wait_for(int count, event_t *events) { oracle_wait(count, (ulong)events); }

FUNCTION void mem_fence(cl_mem_fence_flags flags) {
    if (flags & CLK_GLOBAL_MEM_FENCE) oracle_fence(true, true);
}

/* A fence of the work-group's scope is left out, as no kernel hands data over within a group. */
void atomic_work_item_fence(uint flags, int order, int scope) {
    if ((flags & CLK_GLOBAL_MEM_FENCE) && order != memory_order_relaxed && scope == memory_scope_device)
        oracle_fence(order == memory_order_release, order == memory_order_acquire);
}

static int change(global atomic_int *p, int kept, int added, int order, int scope) {
    if (order == memory_order_release) atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, order, scope);
    int *bytes = oracle_scoped_atomic((ulong)p, sizeof(int), scope == memory_scope_work_group), old = *bytes;
    *bytes = (uint)(old & kept) + added;
    if (order == memory_order_acquire) atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, order, scope);
    return old;
}

int atomic_fetch_add_explicit(global atomic_int *p, int x, int order, int scope) { return change(p, ~0, x, order, scope); }
int atomic_exchange_explicit(global atomic_int *p, int x, int order, int scope) { return change(p, 0, x, order, scope); }
void atomic_store_explicit(global atomic_int *p, int x, int order, int scope) { change(p, 0, x, order, scope); }
