/* What can be known of the application's heap: from AddressSanitizer where it has that, and from libclsan-heap.so
 * where that is preloaded. With neither, nothing is known. */
#pragma once

#include "common/ranges.h"

#include <stdbool.h>

/* The bytes from `address` to the end of its block, or 0 if it is in none that is known. */
uint64_t heap_room_at(uint64_t address);
/* The first of the addresses that AddressSanitizer forbids, or 0. */
uint64_t heap_first_poisoned(struct range addresses);

/* Has `on_free`, which is always the same function, called before the block that holds `address` is freed. Under
 * AddressSanitizer it is called for every block. It returns true to keep the block allocated, where that can be. */
void heap_watch(uint64_t address, bool (*on_free)(struct range block, bool is_marked));

/* The driver is about to free an object. Keeps its handle from being given to a new one for a while, where that can be.
 */
void heap_hold_back(const void *handle);
