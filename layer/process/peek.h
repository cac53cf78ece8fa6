/* Reads the process's own memory through the kernel, so that an address which leads nowhere is an answer, not a crash.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum peek { PEEK_DONE, PEEK_UNMAPPED, PEEK_FORBIDDEN /* the system has no such call for this process */ };

enum peek peek(void *to, uintptr_t from, size_t size);
