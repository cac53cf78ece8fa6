/* What a module's debug information says: the places of instructions, and the names of variables. It reads OpLine,
 * OpenCL.DebugInfo.100 and NonSemantic.Shader.DebugInfo. */
#pragma once

#include "lifter/read/module.h"

/* What is in force at one instruction of a function. */
struct position {
    uint32_t file, line, column; /* the file is an id */
    uint32_t inlined_at;
    const struct place *caller; /* of the call that clsan has inlined */
};

/* Whether the instruction is about debugging, or has no meaning at all. */
bool debug_owns(const struct module *module, instruction at);
/* Takes in such an instruction. Returns whether the position has changed. */
bool debug_follow(const struct module *module, instruction at, struct position *position);
/* The innermost place of the highest rank, among the position and the calls that lead to it; or NULL. */
const struct place *debug_place(const struct module *module, const struct position *position);

/* If the instruction gives a source variable's name to an id, returns the name. */
const char *debug_declared_name(const struct module *module, instruction at, uint32_t *id);
/* Of a variable outside functions, or NULL. */
const char *debug_global_name(const struct module *module, uint32_t id);

/* A C++ symbol as its source spells it, and any other as it is. */
const char *demangled(const char *symbol);
