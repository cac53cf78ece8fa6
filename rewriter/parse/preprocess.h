/* Runs clang's preprocessor on one unit, with the driver's macros in place of clang's. */
#pragma once

#include <jansson.h>

/* The request has `text`, `defines` (the -D, -U, -I and -include options, as words), `headers` (name to text) and
 * `macros` (the driver's answers: see layer/twin/macros.h). The answer has `wanted`, the questions that `macros` leaves
 * open; and either `refused`, or `text` with line markers, `main` and `files` (pairs of name and text). */
json_t *preprocess(const json_t *request);

/* Where clang 19 is installed: CLSAN_LLVM_DIR, or else where the build found it. */
const char *llvm_directory(void);
