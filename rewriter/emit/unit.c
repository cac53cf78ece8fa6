#include "rewriter/emit/emit.h"
char *emit_unit(struct unit *unit, GPtrArray *kernels) { (void)kernels; return unit->source->text; }
