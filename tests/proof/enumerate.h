/* As much of OpenCL C as the kernels of random_kernels.py need to run on the host, under enumerate.c. */
#pragma once

#include <stddef.h>

typedef unsigned char uchar;
typedef unsigned uint;
typedef unsigned long ulong;
typedef int int2 __attribute__((ext_vector_type(2)));

enum { CLK_LOCAL_MEM_FENCE = 1, CLK_GLOBAL_MEM_FENCE = 2 };
enum buffer_name { A, B, S, BUFFER_COUNT };
enum deed { LOAD, STORE, UPDATE, ATOMIC };

struct kernel {
    void (*run)(int n, uint m);
    int first_line;
};
extern const struct kernel kernels[];

extern struct place { size_t id[2], size[2], group_size[2], offset[2]; } place;

static inline size_t get_global_id(int i) { return place.offset[i] + place.id[i]; }
static inline size_t get_local_id(int i) { return place.id[i] % place.group_size[i]; }
static inline size_t get_group_id(int i) { return place.id[i] / place.group_size[i]; }
static inline size_t get_global_size(int i) { return place.size[i]; }
static inline size_t get_num_groups(int i) { return (place.size[i] + place.group_size[i] - 1) / place.group_size[i]; }
static inline size_t get_local_size(int i) {
    size_t left = place.size[i] - get_group_id(i) * place.group_size[i];
    return left < place.group_size[i] ? left : place.group_size[i];
}

static inline int min(int a, int b) { return a < b ? a : b; }
static inline int max(int a, int b) { return a > b ? a : b; }
static inline int clamp(int value, int least, int most) { return min(max(value, least), most); }

/* Buffers lie far apart at addresses that are never followed, so that a pointer tells which it came from. */
#define SPACING ((long)1 << 40)
#define START(buffer) ((int *)(((buffer) + 1) * SPACING))
#define BUFFER_OF(pointer) (((long)(pointer) + SPACING / 2) / SPACING - 1)

void touch(int line, enum deed deed, enum buffer_name name, long offset, int size);
/* Adds to a counter, and returns what it held. The work-items run one after another, so each says when the group has
 * set its counters to 0. */
uint take_from(int line, enum buffer_name name, long index, uint amount);
void restart_counters(void);
void pass_barrier(int line, int flags);
void count_step(void);

#define KERNEL(name) static void name(int n, uint m)
#define ACCESS(deed, buffer, type, index)                                                                              \
    touch(__LINE__, deed, buffer, (long)((ulong)(index) * sizeof(type)), sizeof(type))
#define ACCESS_AT_BYTE(deed, buffer, index) touch(__LINE__, deed, buffer, (long)(index), sizeof(int))
#define TAKE(buffer, index, amount) take_from(__LINE__, buffer, (long)(index), (uint)(amount))
#define RESTART restart_counters()
#define POINTER(buffer) int *
#define THROUGH(deed, pointer)                                                                                         \
    touch(__LINE__, deed, BUFFER_OF(pointer), (long)(pointer) - (long)START(BUFFER_OF(pointer)), sizeof(int))
#define PAIR(x, y) ((int2){(int)(x), (int)(y)})
#define SELECT(no, yes, test) ((test) ? (yes) : (no))
#define ABS(value) ((value) < 0 ? -(uint)(value) : (uint)(value))
#define BARRIER(flags) pass_barrier(__LINE__, flags)
#define DATA(index) ((int)((uint)(index)*2654435761U >> 27) - 3)
#define TABLE const
#define STEP count_step()
