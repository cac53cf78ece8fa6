/* What the files that print OpenCL C share. Every name is "v" and a number, then perhaps "_" and the source's name. */
#pragma once

#include "lifter/ir/ir.h"

struct printer {
    GString *top;       /* types and tables, in front of the kernel */
    GString *variables; /* those in memory, at the kernel's start */
    GPtrArray *places;  /* of the lines of those */
    GHashTable *types;  /* the names of the typedefs, by their text */
    int names;
};

/* declarations.c. Each declares what it names, the first time. */
const char *variable_name(struct printer *printer, struct variable *variable);
/* What its array in the text is made of. */
const struct type *element_of(const struct variable *variable);
const char *unset_name(struct printer *printer, struct value *value);
/* A type that may alias any other, and has no more than that alignment. */
const char *access_type(struct printer *printer, const struct type *type, int64_t alignment);
void declare_once(struct printer *printer, const char *prototype);
const char *parameter_name(const struct parameter *parameter);
const char *parameter_declaration(struct printer *printer, const struct parameter *parameter);

/* expressions.c. What works the value out; and what stands for it where it is used, as a value of `type`. */
const char *computation(struct printer *printer, struct value *value);
const char *operand_as(struct printer *printer, struct value *value, const struct type *type);
const char *value_name(struct printer *printer, struct value *value);

#define TEXT g_strdup_printf
