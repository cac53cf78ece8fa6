/* Compilers and the validator disagree on things that change no kernel's meaning: the order of debug information and of
 * blocks, and where Intel's hints on aliasing go. So it sees the module without them. What is newer than the validator
 * is left to the lifter's own checks. */
#include "lifter/read/validate.h"

#include "lifter/read/debug.h"

#include <spirv-tools/libspirv.h>
#include <string.h>

enum { HEADER_WORDS = 5, GENERATOR_WORD = 2, LLVM_TRANSLATOR = 6 };

static const uint32_t alias_hints = SpvMemoryAccessAliasScopeINTELMaskMask | SpvMemoryAccessNoAliasINTELMaskMask;

const char *known_opcode(SpvOp opcode) {
    const char *name = spvOpcodeString(opcode);
    return strcmp(name, "unknown") ? name : NULL;
}

static bool is_left_out(const struct module *module, instruction at) {
    switch (opcode_of(at)) {
    case SpvOpName:
    case SpvOpAliasDomainDeclINTEL:
    case SpvOpAliasScopeDeclINTEL:
    case SpvOpAliasScopeListDeclINTEL: return true;
    case SpvOpDecorateId:
    case SpvOpDecorate: return word_at(at, 2) == SpvDecorationAliasScopeINTEL || at[2] == SpvDecorationNoAliasINTEL;
    default: return debug_owns(module, at);
    }
}

static void add_instruction(GArray *words, instruction at) {
    uint32_t mask = opcode_of(at) == SpvOpLoad ? 4 : opcode_of(at) == SpvOpStore ? 3 : length_of(at);
    uint32_t hints = mask < length_of(at) ? (uint32_t)__builtin_popcount(at[mask] & alias_hints) : 0;
    if (mask + hints >= length_of(at)) hints = 0;
    unsigned start = words->len;
    g_array_append_vals(words, at, length_of(at) - hints);
    if (!hints) return;
    g_array_index(words, uint32_t, start) -= hints << SpvWordCountShift;
    g_array_index(words, uint32_t, start + mask) &= ~alias_hints;
}

/* What the LLVM translator writes breaks the letter of the rules in many ways that every driver accepts. Its modules
 * are refused only for faults that leave no meaning. */
static bool is_tolerated(const struct module *module, const char *complaint) {
    if (module->words[GENERATOR_WORD] >> 16 == LLVM_TRANSLATOR)
        return !g_regex_match_simple("not been defined|defined more than once|does not dominate|^End of input",
                                     complaint, 0, 0);
    return g_regex_match_simple("^Invalid (opcode|SPIR-V binary version|extended instruction|[\\w ]+ operand)|"
                                "is not listed as an interface|appears in the binary before its dominator",
                                complaint, 0, 0);
}

void validate(const struct module *module) {
    GArray *words = g_array_new(false, false, sizeof(uint32_t));
    g_array_append_vals(words, module->words, HEADER_WORDS);
    for (instruction at = module->words + HEADER_WORDS; at < module->end; at += length_of(at))
        if (!is_left_out(module, at)) add_instruction(words, at);
    spv_diagnostic diagnostic = NULL;
    if (!spvValidateBinary(spvContextCreate(SPV_ENV_UNIVERSAL_1_6), (void *)words->data, words->len, &diagnostic))
        return;
    const char *complaint = diagnostic ? diagnostic->error : "the validator gave no reason";
    if (!is_tolerated(module, complaint)) refuse_invalid(g_strndup(complaint, strcspn(complaint, "\n")));
}
