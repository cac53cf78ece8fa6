/* Remembers the clean launches of a strategy, by all else that its checks vary with: some arguments, and the contents
 * of some buffers. */
#pragma once

#include "layer/twin/strategy.h"

/* 0 if another launch that looks the same may yet have a fault. */
uint64_t verdict_key(const struct launch *launch, const struct survey *survey, const struct strategy *strategy);
bool verdict_is_clean(const struct strategy *strategy, uint64_t key);
void verdict_note_clean(struct strategy *strategy, uint64_t key);
