/* A SPIR-V module, indexed by id. Every read is checked against the instruction's length, and a bad one is refused. */
#pragma once

#include "lifter/ir/ir.h"

#include <jansson.h>
#include <spirv/unified1/spirv.h>

/* An instruction is the address of its first word. */
typedef const uint32_t *instruction;

struct definition {
    instruction at;
    const char *name;
    GPtrArray *decorations; /* instructions, or NULL */
    const struct type *type;
    struct value **leaves; /* of a constant or a variable outside functions, once translated */
    bool is_open;          /* it is being translated, and so may not be met again */
};

struct module {
    const uint32_t *words, *end;
    uint32_t bound;
    struct definition *definitions;
    GPtrArray *entry_points, *modes; /* instructions */
    const json_t *constants;         /* the application's values of specialisation constants, by SpecId */
    GPtrArray *linked;               /* all modules of the program, this one too */
    GHashTable *exports;
    bool is_opencl_c;   /* it was compiled from that, */
    bool is_opencl_c_1; /* and from a version whose atomics and fences name no scope */
};

/* Reads a module, and adds it to `linked`. */
struct module *module_read(const void *bytes, size_t size, const json_t *constants, GPtrArray *linked);

static inline SpvOp opcode_of(instruction at) { return (SpvOp)(*at & SpvOpCodeMask); }
static inline uint32_t length_of(instruction at) { return *at >> SpvWordCountShift; }
uint32_t word_at(instruction at, uint32_t index);
const char *string_at(instruction at, uint32_t index);
/* The next one, which must exist. */
instruction module_next(const struct module *module, instruction at);

struct definition *definition_of(const struct module *module, uint32_t id);
/* The instruction that defines the id. */
instruction defined(const struct module *module, uint32_t id);
/* The OpDecorate that gives the id that decoration, or NULL. */
instruction decoration_of(const struct module *module, uint32_t id, SpvDecoration decoration);
bool is_by_value(const struct module *module, uint32_t parameter);
/* If the id is imported, moves both to what is exported under its name. False if nothing is. */
bool module_follow_import(struct module **module, uint32_t *id);
const char *module_link_name(const struct module *module, uint32_t id);

/* "OpLoad", or a number for one that is newer than SPIRV-Tools. */
const char *opcode_name(SpvOp opcode);
_Noreturn void refuse_unmodelled(const char *what);
_Noreturn void refuse_invalid(const char *why);
