/* Instructions are split here and not by spvBinaryParse, which stops at the first enumerant that is newer than itself:
 * that would cost every kernel of a module what only one of them uses. */
#define SPV_ENABLE_UTILITY_CODE
#include "lifter/read/module.h"

#include "lifter/ir/refuse.h"
#include "lifter/read/validate.h"

#include <string.h>

enum { HEADER_WORDS = 5, BOUND_WORD = 3, MOST_IDS = 1 << 24, OPENCL_C_2 = 200000 };

/* The header defines it inline. */
extern void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType); // NOLINT(*-redundant-declaration)

void refuse_unmodelled(const char *what) { refuse("the SPIR-V has %s, which clsan does not model", what); }
void refuse_invalid(const char *why) { refuse("the SPIR-V is invalid: %s", why); }

const char *opcode_name(SpvOp opcode) {
    const char *name = known_opcode(opcode);
    return name ? g_strconcat("Op", name, NULL) : g_strdup_printf("the opcode %u", opcode);
}

uint32_t word_at(instruction at, uint32_t index) {
    if (index >= length_of(at)) refuse_invalid(g_strconcat(opcode_name(opcode_of(at)), " lacks an operand", NULL));
    return at[index];
}

const char *string_at(instruction at, uint32_t index) {
    word_at(at, index);
    if (!memchr(at + index, 0, (length_of(at) - index) * sizeof *at)) refuse_invalid("a string has no end");
    return (const char *)(at + index);
}

instruction module_next(const struct module *module, instruction at) {
    if (at + length_of(at) >= module->end) refuse_invalid("a function has no end");
    return at + length_of(at);
}

struct definition *definition_of(const struct module *module, uint32_t id) {
    if (id >= module->bound) refuse_invalid("an id is past the module's bound");
    return &module->definitions[id];
}

/* The place of a result is known only for the opcodes in SPIRV-Headers. Most have it first or second. */
static instruction seek_unknown(const struct module *module, uint32_t id) {
    for (instruction at = module->words + HEADER_WORDS; at < module->end; at += length_of(at))
        if (((length_of(at) > 1 && at[1] == id) || (length_of(at) > 2 && at[2] == id)) && !known_opcode(opcode_of(at)))
            return at;
    return NULL;
}

instruction defined(const struct module *module, uint32_t id) {
    instruction at = definition_of(module, id)->at;
    if (at) return at;
    at = seek_unknown(module, id);
    if (at) refuse_unmodelled(opcode_name(opcode_of(at)));
    refuse_invalid("an id is used and not defined");
}

instruction decoration_of(const struct module *module, uint32_t id, SpvDecoration decoration) {
    GPtrArray *all = definition_of(module, id)->decorations;
    for (unsigned i = 0; all && i < all->len; i++)
        if (word_at(all->pdata[i], 2) == decoration) return all->pdata[i];
    return NULL;
}

bool is_by_value(const struct module *module, uint32_t parameter) {
    GPtrArray *all = definition_of(module, parameter)->decorations;
    for (unsigned i = 0; all && i < all->len; i++)
        if (word_at(all->pdata[i], 2) == SpvDecorationFuncParamAttr &&
            word_at(all->pdata[i], 3) == SpvFunctionParameterAttributeByVal)
            return true;
    return false;
}

static bool is_import(instruction linkage) { return linkage[length_of(linkage) - 1] == SpvLinkageTypeImport; }

const char *module_link_name(const struct module *module, uint32_t id) {
    instruction linkage = decoration_of(module, id, SpvDecorationLinkageAttributes);
    return linkage ? string_at(linkage, 3) : definition_of(module, id)->name;
}

bool module_follow_import(struct module **module, uint32_t *id) {
    instruction linkage = decoration_of(*module, *id, SpvDecorationLinkageAttributes);
    if (!linkage || !is_import(linkage)) return true;
    EACH (struct module, other, (*module)->linked) {
        uint32_t exported = GPOINTER_TO_UINT(g_hash_table_lookup(other->exports, string_at(linkage, 3)));
        if (!exported) continue;
        *module = other;
        *id = exported;
        return true;
    }
    return false;
}

static void decorate(struct module *module, uint32_t id, instruction at) {
    struct definition *target = definition_of(module, id);
    if (!target->decorations) target->decorations = g_ptr_array_new();
    g_ptr_array_add(target->decorations, (void *)at);
    if (word_at(at, 2) == SpvDecorationLinkageAttributes && !is_import(at))
        g_hash_table_insert(module->exports, (void *)string_at(at, 3), GUINT_TO_POINTER(id));
}

static void decorate_group(struct module *module, instruction at) {
    GPtrArray *shared = definition_of(module, word_at(at, 1))->decorations;
    for (uint32_t i = 2; shared && i < length_of(at); i++)
        for (unsigned each = 0; at[i] != at[1] && each < shared->len; each++)
            decorate(module, at[i], shared->pdata[each]);
}

static void index_instruction(struct module *module, instruction at) {
    bool has_result, has_type;
    SpvHasResultAndType(opcode_of(at), &has_result, &has_type);
    if (has_result) definition_of(module, word_at(at, 1 + has_type))->at = at;
    switch (opcode_of(at)) {
    case SpvOpName: definition_of(module, word_at(at, 1))->name = string_at(at, 2); break;
    case SpvOpSource:
        module->is_opencl_c = word_at(at, 1) == SpvSourceLanguageOpenCL_C;
        module->is_opencl_c_1 = module->is_opencl_c && word_at(at, 2) < OPENCL_C_2;
        break;
    case SpvOpDecorate: decorate(module, word_at(at, 1), at); break;
    case SpvOpGroupDecorate: decorate_group(module, at); break;
    case SpvOpEntryPoint: g_ptr_array_add(module->entry_points, (void *)at); break;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId: g_ptr_array_add(module->modes, (void *)at); break;
    case SpvOpMemoryModel:
        if (word_at(at, 1) != SpvAddressingModelPhysical64)
            refuse_unmodelled("an OpMemoryModel whose addresses are not of 64 bits");
        break;
    default: break;
    }
}

struct module *module_read(const void *bytes, size_t size, const json_t *constants, GPtrArray *linked) {
    size_t count = size / sizeof(uint32_t);
    uint32_t *words = g_memdup2(bytes, size);
    bool is_swapped = count && words[0] == GUINT32_SWAP_LE_BE(SpvMagicNumber);
    for (size_t i = 0; is_swapped && i < count; i++) words[i] = GUINT32_SWAP_LE_BE(words[i]);
    if (count < HEADER_WORDS || words[0] != SpvMagicNumber)
        refuse("the program was loaded in another intermediate language than SPIR-V, which clsan does not model");
    if (words[BOUND_WORD] > MOST_IDS) refuse("the SPIR-V has more than the limit of 16 million ids");
    struct module *module = g_new(struct module, 1);
    *module = (struct module){.words = words,
                              .end = words + count,
                              .bound = words[BOUND_WORD],
                              .definitions = g_new0(struct definition, words[BOUND_WORD]),
                              .entry_points = g_ptr_array_new(),
                              .modes = g_ptr_array_new(),
                              .constants = constants,
                              .linked = linked,
                              .exports = g_hash_table_new(g_str_hash, g_str_equal)};
    for (instruction at = words + HEADER_WORDS; at < module->end; at += length_of(at)) {
        if (!length_of(at) || length_of(at) > module->end - at) refuse_invalid("an instruction has a wrong length");
        index_instruction(module, at);
    }
    g_ptr_array_add(linked, module);
    return module;
}
