/* Tells how the accesses of a launch's findings came about. The request has, beside the kernel:
 *
 *   "launch"     its `dimensions`, `offset`, `global_size` and `local_size`, and its `args`: each has the `bytes` of a
 *                value in hexadecimal, or the `size` of an object, the pointer's `start` in it, and `is_readable`
 *   "chunks"     see struct contents
 *   "questions"  each has the `fault` ("overrun", "unwritten", "race" or "other"), an `access` and perhaps an `other`,
 * which have the fields of a struct question
 *
 * The answer has "files" and "answers". Each of those has the two sides' stories, a `blame`, an `origin` that is equal
 * for addresses made from the same variables, and `is_exact` if each side's numbers gave the very address that the twin
 * saw. "wants" names the chunks of memory that might tell more. */
#pragma once

#include "rewriter/parse/tree.h"

json_t *explain(const struct kernel *kernel, const json_t *request);
