/* clsan-rewriter answers one JSON request from standard input. It is a process of its own because a second LLVM in the
 * application's would abort it.
 *
 *   {"command": "preprocess", ...}   see parse/preprocess.h
 *   {"command": "rewrite", "kernel": NAME, "units": [...], "checks": KINDS}
 *       where each unit is what preprocess answered, with a "dialect" (see parse/unit.h) unless the request has one,
 *       and KINDS is the kind_set of the checks of values that are wanted, and uninitialized-use;
 *       answers with "texts", one for each unit, "kernels" and "files" (see answer.h), and "has_program_variables";
 *       and with "others", if the request has that too: see others.h
 *   {"command": "explain", ...}      likewise, with more: see explain/explain.h
 *
 * Each may answer {"refused": REASON}. */
#include "common/wire.h"
#include "rewriter/analyse/analyse.h"
#include "rewriter/analyse/call_paths.h"
#include "rewriter/analyse/unset.h"
#include "rewriter/answer.h"
#include "rewriter/emit/emit.h"
#include "rewriter/explain/explain.h"
#include "rewriter/others.h"
#include "rewriter/parse/preprocess.h"
#include "rewriter/parse/refuse.h"
#include "rewriter/slice/slice.h"

#include <pthread.h>
#include <string.h>

enum { STACK_BYTES = 512 << 20 };

static struct kernel *analyse(GPtrArray *units, struct unit *unit, const struct declaration *declaration,
                              kind_set kinds) {
    struct kernel *kernel = tree_build(units, unit, declaration);
    EACH (struct function, function, kernel->functions) unit_require_parsed(function->unit, function->declaration);
    classify_builtins(kernel);
    trace_provenance(kernel);
    measure_bytes_remaining(kernel);
    find_accesses(kernel);
    find_preconditions(kernel, kinds);
    if (kinds & KIND_BIT(KIND_UNINITIALIZED_USE)) follow_unset_values(kernel);
    sum_up_uses(kernel);
    find_escapes(kernel);
    find_keepers(kernel);
    find_swap_seeds(kernel);
    find_ordering(kernel);
    trace_dependences(kernel);
    trace_unset_dependences(kernel);
    find_ragged_exits(kernel);
    find_obstacles(kernel);
    choose_names(kernel);
    number_calls(kernel);
    slice_make(kernel);
    return kernel;
}

struct program {
    const json_t *request;
    GPtrArray *units;
    bool has_variables;
};

static json_t *answer(const char *name, void *data) {
    const struct program *program = data;
    const json_t *request = program->request;
    GPtrArray *units = program->units, *kernels = g_ptr_array_new();
    bool has_program_variables = program->has_variables;
    /* Program-scope variables live in the program, so all kernels that share them must be in one twin. */
    kind_set kinds = (kind_set)json_integer_value(json_object_get(request, "checks"));
    EACH (struct unit, unit, units) {
        for (unsigned i = 0; i < unit->functions->len; i++) {
            const struct declaration *each = &g_array_index(unit->functions, struct declaration, i);
            if (!each->is_kernel || !each->is_definition || !(has_program_variables || !strcmp(each->name, name)))
                continue;
            struct kernel *kernel = analyse(units, unit, each, kinds);
            kernel->number = (int)kernels->len;
            g_ptr_array_add(kernels, kernel);
        }
    }
    if (!kernels->len) refuse("the kernel is not in the source as clsan preprocessed it");
    EACH (struct kernel, kernel, kernels)
        if (json_object_get(request, "questions") && !strcmp(kernel->entry->declaration->name, name))
            return explain(kernel, request);

    json_t *texts = json_array(), *facts = json_array(), *files = json_array();
    EACH (struct unit, unit, units) json_array_append_new(texts, wire_from_text(emit_unit(unit, kernels)));
    EACH (struct kernel, kernel, kernels) json_array_append_new(facts, answer_for(kernel, files));
    return json_pack("{s:o,s:o,s:o,s:b}", "texts", texts, "kernels", facts, "files", files, "has_program_variables",
                     has_program_variables);
}

static json_t *rewrite(const json_t *request) {
    struct program program = {request, g_ptr_array_new(), false};
    size_t index;
    const json_t *preprocessed;
    json_array_foreach (json_object_get(request, "units"), index, preprocessed) {
        const json_t *dialect = json_object_get(preprocessed, "dialect");
        struct unit *unit = unit_parse(preprocessed, dialect ? dialect : json_object_get(request, "dialect"));
        program.has_variables |= unit->has_program_variables;
        g_ptr_array_add(program.units, unit);
    }
    const char *name = json_string_value(json_object_get(request, "kernel"));
    const json_t *wish = program.has_variables ? NULL : json_object_get(request, "others");
    json_t *others = wish ? others_answer(program.units, name, wish, answer, &program) : NULL;
    json_t *own = answer(name, &program);
    if (others) json_object_set_new(own, "others", others);
    return own;
}

static void *serve(void *unused) {
    json_error_t error;
    json_t *request = json_loadf(stdin, 0, &error);
    const char *command = json_string_value(json_object_get(request, "command"));
    if (!command) refuse("the rewriter was given no command");
    json_dumpf(!strcmp(command, "preprocess") ? preprocess(request) : rewrite(request), stdout, JSON_COMPACT);
    return unused;
}

/* Parsing and every pass recurse over the source's nesting, so they get a stack of a known size. */
int main(void) {
    g_setenv("LIBCLANG_NOTHREADS", "1", true);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_t thread;
    if (pthread_create(&thread, &attributes, serve, NULL)) refuse("the rewriter has no memory for its stack");
    return pthread_join(thread, NULL);
}

/* This process frees nothing, as it ends after one request. LeakSanitizer, in a build that has it, asks here. */
__attribute__((visibility("default"))) int leaks_are_expected(void) __asm__("__lsan_is_turned_off");
int leaks_are_expected(void) { return 1; }
