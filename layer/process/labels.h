/* The texts that an application gives its calls and its memory. They live as long as the process. */
#pragma once

#include "report/finding.h"

/* Begins a new label, even if the text is the last one's. `text` is copied, and may be NULL. */
void label_begin(const char *text);
/* NULL until the first. */
const struct label *label_current(void);

/* A copy of `text` that is shared by equal texts. NULL for NULL, and if memory ran out. */
const char *text_keep(const char *text);
