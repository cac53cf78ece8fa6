/* Finds the accesses to memory, and the barriers, that the twin may have to check. */
#pragma once

#include "rewriter/analyse/analyse.h"

struct site *add_site(struct kernel *kernel, struct function *function, struct node *node, struct site site);
/* Unless `always`, keeps the access only if something about it could be wrong. */
void add_access(struct kernel *kernel, struct function *function, struct node *node, struct site site, bool always);
/* See `mask` in struct site. A bit is set only if all of the bytes that it stands for hold data. */
uint64_t data_mask(const char *layout, int64_t size);

/* `access` is a load, an assignment or an update. */
void add_lvalue(struct kernel *kernel, struct function *function, struct node *access);
/* Gives its lvalue a site, even if nothing about the access can be wrong. */
void insist_on_site(struct kernel *kernel, struct function *function, struct node *access);
/* Likewise for the pointer that a built-in is given. */
void insist_on_argument(struct kernel *kernel, struct function *function, struct node *pointer);
void add_builtin(struct kernel *kernel, struct function *function, struct node *call);

static inline int64_t lowest_bit(int64_t value) { return value & -value; }
