/* A kernel's arguments and exec info. A launch takes them as they are without copying; the next change makes the copy,
 * and only if that launch is still pending. Safe under threads. */
#pragma once

#include "layer/objects/records.h"

struct exec_info {
    struct exec_info *next;
    cl_kernel_exec_info name;
    size_t size;
    max_align_t value[];
};

/* The settings at one moment. They do not change while anything but their kernel refers to them. */
struct arguments {
    struct record record;
    struct exec_info *exec_info;
    cl_uint count;
    struct arg at[];
};

/* A record, or NULL if memory ran out. A clone starts from `like`, which is otherwise NULL. */
struct settings *settings_new(cl_uint arg_count, struct settings *like);

/* What the value is the handle of, or the pointer points into. Returns a reference, or NULL. */
struct memory *arg_find_memory(const struct arg *arg);

/* Each follows a call that succeeded. `arg` is copied, with its value, and gives up a reference to its `memory`. */
void settings_set_arg(const struct kernel *record, cl_uint index, struct arg *arg);
void settings_set_exec_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value);
/* The kernel was changed in a way that a twin cannot be given. `why` is a constant. */
void settings_lose(cl_kernel kernel, const char *why);
/* Any kernel may be changed unseen from now on. */
void settings_lose_all(void);

/* Returns a reference. Sets `*lost` to why they cannot be relied on, or to NULL. */
struct arguments *settings_take(struct settings *settings, const char **lost);

/* Returns a number that no other settings ever have, and that these keep until they change; or 0, if they are no longer
 * `arguments`. Another value of the same size is a change only for the arguments that some caller has named in
 * `mattering`, by settings_bit. */
uint64_t settings_stamp(struct settings *settings, const struct arguments *arguments, uint64_t mattering);
bool settings_have_stamp(const struct settings *settings, uint64_t stamp);
static inline uint64_t settings_bit(cl_uint index) { return (uint64_t)1 << index % 64; }

/* A new record with `count` arguments, of which those that `from` lacks are unset; or NULL if memory ran out. */
struct arguments *arguments_copy(const struct arguments *from, cl_uint count);

cl_int arguments_apply_exec_info(const struct arguments *arguments, cl_kernel target);
