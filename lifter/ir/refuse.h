/* The lifter's one way to fail: it answers with the reason, and exits. It is a short-lived process that frees nothing.
 */
#pragma once

/* The kernel's name for reports, which a refusal has too. */
extern const char *refusal_name;

_Noreturn void refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));
