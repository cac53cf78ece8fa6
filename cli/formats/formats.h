/* The formats that merged records are written in. docs/formats.md describes them. */
#pragma once

#include "cli/base/merge.h"

#include <stdio.h>

void lines_write(FILE *out, const struct merged *merged, const struct options *options);
void sarif_write(FILE *out, const struct merged *merged, const struct options *options);
void junit_write(FILE *out, const struct merged *merged, const struct options *options);
void html_write(FILE *out, const struct merged *merged, const struct options *options);
