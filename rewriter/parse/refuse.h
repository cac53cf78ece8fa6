/* The rewriter's one way to fail: it answers with the reason, and exits. It is a short-lived process that frees
 * nothing. */
#pragma once

_Noreturn void refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));
