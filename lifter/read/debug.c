#include "lifter/read/debug.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <string.h>

/* The sets of debug instructions agree on the numbers of those that are read here. */
#define DEBUG(name) NonSemanticShaderDebugInfo100Debug##name

enum { SET_WORD = 3, NUMBER_WORD = 4, FIRST = 5, MOST_FRAMES = 4096 };

char *demangle(const char *symbol, char *buffer, size_t *length, int *status) __asm__("__cxa_demangle");

const char *demangled(const char *symbol) {
    static const char prefix[] = "typeinfo name for "; /* DPC++ names a kernel after a type */
    const char *name = g_str_has_prefix(symbol, "_Z") ? demangle(symbol, NULL, NULL, NULL) : NULL;
    return !name ? symbol : g_str_has_prefix(name, prefix) ? name + strlen(prefix) : name;
}

static const char *set_of(const struct module *module, instruction at) {
    return opcode_of(at) == SpvOpExtInst ? string_at(defined(module, word_at(at, SET_WORD)), 2) : "";
}

static bool is_debug_set(const char *set) { return strstr(set, "DebugInfo") || !strcmp(set, "SPIRV.debug"); }

static int debug_number(const struct module *module, instruction at) {
    return is_debug_set(set_of(module, at)) ? (int)word_at(at, NUMBER_WORD) : -1;
}

bool debug_owns(const struct module *module, instruction at) {
    const char *set = set_of(module, at);
    return opcode_of(at) == SpvOpLine || opcode_of(at) == SpvOpNoLine || is_debug_set(set) ||
           g_str_has_prefix(set, "NonSemantic.");
}

/* Debug information that is incomplete costs a place or a name, and not the kernel. */
static instruction referred(const struct module *module, instruction at, uint32_t index) {
    return at && index < length_of(at) && at[index] < module->bound ? module->definitions[at[index]].at : NULL;
}

static const char *text_of(instruction string) {
    return string && opcode_of(string) == SpvOpString ? string_at(string, 2) : NULL;
}

/* The non-semantic sets have constants in place of literals. */
static uint32_t number_at(const struct module *module, instruction at, uint32_t index) {
    if (!g_str_has_prefix(set_of(module, at), "NonSemantic.")) return word_at(at, index);
    instruction number = referred(module, at, index);
    return number && opcode_of(number) == SpvOpConstant ? word_at(number, 3) : 0;
}

bool debug_follow(const struct module *module, instruction at, struct position *position) {
    int number = debug_number(module, at);
    if (opcode_of(at) == SpvOpLine) {
        position->file = word_at(at, 1);
        position->line = word_at(at, 2);
        position->column = word_at(at, 3);
    } else if (number == DEBUG(Line)) {
        position->file = word_at(at, FIRST);
        position->line = number_at(module, at, FIRST + 1);
        position->column = number_at(module, at, FIRST + 3);
    } else if (opcode_of(at) == SpvOpNoLine || number == DEBUG(NoLine)) {
        position->line = 0;
    } else if (number == DEBUG(Scope) || number == DEBUG(NoScope)) {
        position->inlined_at = length_of(at) > FIRST + 1 ? at[FIRST + 1] : 0;
    } else return false;
    return true;
}

/* Of a string, a source or a scope. */
static const char *file_of(const struct module *module, instruction at) {
    if (!at || opcode_of(at) == SpvOpString) return text_of(at);
    int number = debug_number(module, at);
    if (number == DEBUG(Source)) return text_of(referred(module, at, FIRST));
    instruction source = referred(module, at, number == DEBUG(Function) ? FIRST + 2 : FIRST);
    return source && debug_number(module, source) == DEBUG(Source) ? file_of(module, source) : NULL;
}

static enum rank rank_of(const char *file) {
    static const char *const runtimes[] = {"/include/sycl/", "/include/CL/",  "/include/std/", "/include/c++/",
                                           "/lib/clang/",    "/libdevice/",   "/include/hip/", "/include/syclcompat/",
                                           "/rustc/",        "/include/dpct/"};
    static const char *const libraries[] = {"/include/oneapi/", "/usr/include/", "/usr/local/include/"};
    for (size_t i = 0; i < G_N_ELEMENTS(runtimes); i++)
        if (strstr(file, runtimes[i])) return RANK_RUNTIME;
    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++)
        if (strstr(file, libraries[i])) return RANK_LIBRARY;
    return RANK_USER;
}

static void consider(struct place *best, const char *file, uint32_t line, uint32_t column) {
    if (file && *file && line && rank_of(file) > best->rank) *best = (struct place){file, line, column, rank_of(file)};
}

const struct place *debug_place(const struct module *module, const struct position *position) {
    struct place best = {0};
    if (position->line)
        consider(&best, file_of(module, definition_of(module, position->file)->at), position->line, position->column);
    instruction call = position->inlined_at ? definition_of(module, position->inlined_at)->at : NULL;
    for (int i = 0; i < MOST_FRAMES && best.rank < RANK_USER && call; i++) {
        if (debug_number(module, call) != DEBUG(InlinedAt)) break;
        bool has_column = g_str_has_suffix(set_of(module, call), ".200");
        consider(&best, file_of(module, referred(module, call, FIRST + 1 + has_column)), number_at(module, call, FIRST),
                 has_column ? number_at(module, call, FIRST + 1) : 0);
        call = referred(module, call, FIRST + 2 + has_column);
    }
    if (!best.rank || (position->caller && position->caller->rank > best.rank)) return position->caller;
    return g_memdup2(&best, sizeof best);
}

const char *debug_declared_name(const struct module *module, instruction at, uint32_t *id) {
    int number = debug_number(module, at);
    if (number != DEBUG(Declare) && number != DEBUG(Value)) return NULL;
    *id = word_at(at, FIRST + 1);
    return text_of(referred(module, referred(module, at, FIRST), FIRST));
}

const char *debug_global_name(const struct module *module, uint32_t id) {
    enum { VARIABLE_WORD = FIRST + 7 };
    for (uint32_t each = 1; each < module->bound; each++) {
        instruction at = module->definitions[each].at;
        if (at && length_of(at) > VARIABLE_WORD && at[VARIABLE_WORD] == id &&
            debug_number(module, at) == DEBUG(GlobalVariable))
            return text_of(referred(module, at, FIRST));
    }
    /* "kernel.tile" in OpenCL C, and "function()::tile" in C++. */
    const char *name = module->definitions[id].name;
    if (!name) return NULL;
    name = demangled(name);
    const char *last = name + strlen(name);
    while (last > name && (g_ascii_isalnum(last[-1]) || last[-1] == '_')) last--;
    return g_ascii_isdigit(*last) ? NULL : last;
}
