/* Prints a unit: its types and variables as they were, and in place of each function the copies that the kernels use.
 */
#include "rewriter/emit/emit.h"
#include "rewriter/emit/printer.h"
#include "rewriter/parse/refuse.h"

static bool header_has(const struct function *function, const char *sought) {
    for (int at = function->declaration->first; at < function->body->first; at++)
        if (token_is(unit_token(function->unit, at), sought)) return true;
    return false;
}

/* An optimiser may move the address of a kernel's local array into a static function, where PoCL does not look for it.
 */
static bool may_be_static(const struct kernel *kernel, const struct function *function) {
    /* No call of it is left, and otherwise it would be compiled on its own too. */
    if (kernel->units->len == 1 && header_has(function, "always_inline")) return true;
    EACH (struct variable, parameter, function->parameters) {
        const struct type *type = parameter->type;
        if (type->kind == TYPE_POINTER && (type->element->space == AS_LOCAL || type->element->space == AS_GENERIC))
            return false;
    }
    return kernel->units->len == 1 && !kernel->traits.borrowed_count;
}

/* A helper that is not inlined keeps the whole context in memory, and noting its calls must not tip it that way. */
static const char *inlining_of(const struct kernel *kernel, const struct function *function) {
    if (header_has(function, "always_inline")) return "__attribute__((always_inline)) ";
    if (header_has(function, "noinline")) return "__attribute__((noinline)) ";
    return function->notes_calls && may_be_static(kernel, function) ? "inline " : "";
}

static void put_helper_name(struct printer *printer, const struct function *function, const struct type *result) {
    put(printer, "\n%s%s%s %s(clsan_context *clsan", may_be_static(printer->kernel, function) ? "static " : "",
        inlining_of(printer->kernel, function), result->name, function_name(function));
}

static void put_helper_header(struct printer *printer, const struct function *function) {
    put_helper_name(printer, function, function->result);
    EACH (struct variable, parameter, function->parameters) {
        if (*parameter->spelling) put(printer, ", %s %s", parameter->type->name, parameter->spelling);
        else put(printer, ", %s clsan_unnamed%d", parameter->type->name, parameter->id);
    }
    put(printer, ")");
}

/* Another unit has other names for its types, so a helper from there is declared with those of the call. */
static void put_prototype(struct printer *printer, const struct node *call) {
    if (call->callee->unit == printer->function->unit) put_helper_header(printer, call->callee);
    else {
        put_helper_name(printer, call->callee, call->type);
        for (int i = 0; i < call->count; i++) put(printer, ", %s", call->kids[i]->type->name);
        put(printer, ")");
    }
    put(printer, ";");
}

static void declare_callees(struct printer *printer, const struct function *caller, GHashTable *declared) {
    EACH (struct node, node, caller->nodes) {
        if (node->kind != NODE_CALL || !g_hash_table_add(declared, node->callee)) continue;
        if (node->callee->kind == FUNCTION_LOCAL_BLOCK) declare_callees(printer, node->callee, declared);
        else put_prototype(printer, node);
    }
}

static void put_prototypes(struct printer *printer, const struct node *body) {
    (void)body;
    if (!printer->function->unit->is_cpp) declare_callees(printer, printer->function, g_hash_table_new(NULL, NULL));
}

static void put_prototypes_of_inlined(struct printer *printer, const struct node *body) {
    (void)body;
    GHashTable *declared = g_hash_table_new(NULL, NULL);
    EACH (struct function, function, printer->kernel->functions)
        if (function->has_barriers) declare_callees(printer, function, declared);
}

/* In C++ a copy has the header of the function itself, which may be a template's or a member's. */
static void put_cpp_header(struct printer *printer, const struct declaration *declaration, int last) {
    const struct unit *unit = printer->function->unit;
    int name = unit_token_at(unit, clang_getCursorLocation(declaration->cursor));
    for (int at = declaration->first; at < name; at++) {
        const struct token *token = unit_token(unit, at);
        if (token_is(token, "constexpr")) put(printer, " inline");
        else if (!token_is(token, "kernel") && !token_is(token, "__kernel")) put_tokens(printer, unit, at, at);
    }
    bool has_parameters = printer->function->parameters->len > printer->function->takes_this;
    put(printer, " %s(clsan_context *clsan%s", function_name(printer->function), has_parameters ? ", " : "");
    put_tokens(printer, unit, has_parameters ? name + 2 : unit_closing(unit, name + 1), last);
}

static bool declares(const struct declaration *prototype, const struct function *function) {
    CXCursor own = function->declaration->cursor, pattern = clang_getSpecializedCursorTemplate(own);
    return clang_equalCursors(clang_getCanonicalCursor(prototype->cursor),
                              clang_getCanonicalCursor(clang_Cursor_isNull(pattern) ? own : pattern));
}

static void put_cpp_prototypes(GString *out, GPtrArray *kernels, const struct declaration *prototype) {
    EACH (struct kernel, kernel, kernels) {
        EACH (struct function, function, kernel->functions) {
            struct printer printer = {.out = out, .kernel = kernel, .function = function};
            if (function != kernel->entry && declares(prototype, function))
                put_cpp_header(&printer, prototype, prototype->last);
        }
    }
}

static void put_helper(struct printer *printer) {
    EACH (struct node, node, printer->function->nodes)
        if (node->kind == NODE_DECLARATION && is_moved_out(printer->kernel, node)) put_plain(printer, node);
    put_prototypes(printer, NULL);
    if (!printer->function->unit->is_cpp) put_helper_header(printer, printer->function);
    else put_cpp_header(printer, printer->function->declaration, printer->function->body->first - 1);
    put_body(printer);
}

static int opening_of_parameters(const struct function *entry) {
    int opening = unit_token_at(entry->unit, clang_getCursorLocation(entry->declaration->cursor));
    while (!token_is(unit_token(entry->unit, opening), "(")) opening++;
    return opening;
}

static void put_head(struct printer *printer, const struct node *body) {
    (void)body;
    const struct function *entry = printer->function;
    int opening = opening_of_parameters(entry);
    put_tokens(printer, entry->unit, entry->declaration->first,
               entry->parameters->len ? unit_closing(entry->unit, opening) - 1 : opening);
}

static void put_tail(struct printer *printer, const struct node *body) {
    const struct function *entry = printer->function;
    put_tokens(printer, entry->unit, unit_closing(entry->unit, opening_of_parameters(entry)), body->first - 1);
}

static void put_pragmas(struct printer *printer, const struct node *body) {
    put(printer, "%s", contraction_of(printer->function));
    put_tokens(printer, printer->function->unit, body->first + 1, after_leading_pragmas(printer->function) - 1);
}

static void put_objects(struct printer *printer, const struct node *body) {
    (void)body;
    const struct function *entry = printer->function;
    EACH (struct variable, parameter, entry->parameters) {
        if (!variable_is_tracked(parameter)) continue;
        put(printer, "\nclsan_object clsan_o%d =", parameter->id);
        put_object(printer, parameter->target);
        put(printer, ";");
    }
    EACH (struct variable, object, printer->kernel->objects) {
        if (object->borrowed >= 0)
            put_template(printer, "lend",
                         HOLES(NUMBER("place", object->borrowed), NUMBER("size", object->type->size),
                               NUMBER("alignment", MAX(object->type->alignment, WIDEST_GRANULE))));
        bool is_visible = is_visible_to_entry(printer->kernel, object);
        if (object->lookup < 0 || !(is_visible || object->object < printer->kernel->traits.parameter_count)) continue;
        put(printer, "\n");
        put_known(printer, object);
        put(printer, ";");
    }
    put_provenance_variables(printer, entry);
}

static void put_inside_of(struct printer *printer, const struct node *body) {
    struct node inside = *body;
    inside.first = after_leading_pragmas(printer->function);
    inside.last--;
    put_node(printer, &inside);
}

static void put_machine_body(struct printer *printer, const struct node *body) {
    (void)body;
    put_machine(printer);
}

static void put_kernel(struct printer *printer, bool is_state_machine) {
    const struct function *entry = printer->function;
    const struct node *body = entry->body;
    put_template(printer, is_state_machine ? "state_machine_kernel" : "kernel",
                 HOLES(NUMBER("kernel", printer->kernel->number), NUMBER("has_parameters", entry->parameters->len),
                       PRINTED("prototypes", is_state_machine ? put_prototypes_of_inlined : put_prototypes, body),
                       PRINTED("head", put_head, body), PRINTED("tail", put_tail, body),
                       PRINTED("pragmas", put_pragmas, body), PRINTED("objects", put_objects, body),
                       PRINTED("body", put_inside_of, body), PRINTED("machine_body", put_machine_body, body),
                       NUMBER("synchronises", entry->synchronises)));
}

/* Returns whether the declaration is one of the kernels, which then have taken its name. */
static bool put_copies(GString *out, GPtrArray *kernels, const struct unit *unit,
                       const struct declaration *declaration) {
    bool is_entry = false;
    EACH (struct kernel, kernel, kernels) {
        EACH (struct function, function, kernel->functions) {
            if (function->unit != unit || function->declaration->first != declaration->first ||
                !declaration->is_definition)
                continue;
            EACH (struct variable, variable, function->variables)
                if (function != kernel->entry && kernels->len > 1 && variable->facts.space == AS_GLOBAL)
                    refuse("the helper '%s' has a static variable, which the kernels' twins could not share",
                           declaration->name);
            struct printer printer = {.out = out, .kernel = kernel, .function = function};
            if (function == kernel->entry) put_kernel(&printer, false);
            else put_helper(&printer);
            is_entry |= function == kernel->entry;
        }
    }
    return is_entry;
}

/* The state machine comes after the last function that is printed inside it, where all that those name is declared. */
static void put_machines_after(GString *out, GPtrArray *kernels, const struct declaration *declaration) {
    EACH (struct kernel, kernel, kernels) {
        const struct declaration *last = NULL;
        EACH (struct function, function, kernel->functions)
            if (function->has_barriers && (!last || function->declaration->first > last->first))
                last = function->declaration;
        struct printer printer = {.out = out, .kernel = kernel, .function = kernel->entry};
        if (last == declaration && !kernel->machine_obstacle) put_kernel(&printer, true);
    }
}

/* A block at program scope has no context to capture, so it becomes a helper, after all else. */
static void put_global_blocks(GString *out, GPtrArray *kernels, const struct unit *unit) {
    EACH (struct kernel, kernel, kernels) {
        EACH (struct function, function, kernel->functions) {
            struct printer printer = {.out = out, .kernel = kernel, .function = function};
            if (function->kind == FUNCTION_GLOBAL_BLOCK && function->unit == unit) put_helper(&printer);
        }
    }
}

/* A prototype stays if the function is the driver's, which is so if no unit defines it. */
static bool is_defined(GPtrArray *units, const char *name) {
    EACH (struct unit, unit, units) {
        for (unsigned i = 0; i < unit->functions->len; i++) {
            const struct declaration *each = &g_array_index(unit->functions, struct declaration, i);
            if (each->name == name && each->is_definition) return true;
        }
    }
    return false;
}

static char *form_of(struct unit *unit, GPtrArray *kernels) {
    struct printer printer = {.out = g_string_new("")};
    GPtrArray *units = ((struct kernel *)kernels->pdata[0])->units;
    put(&printer, "%s", unit->named_strings->str);
    int at = 0;
    for (unsigned i = 0; i < unit->functions->len; i++) {
        const struct declaration *declaration = &g_array_index(unit->functions, struct declaration, i);
        bool is_kept = declaration->is_kept && (declaration->is_definition || !declaration->is_kernel);
        is_kept |= !declaration->is_definition && !is_defined(units, declaration->name);
        put_tokens(&printer, unit, at, declaration->first - 1);
        if (unit->is_cpp && !declaration->is_definition) put_cpp_prototypes(printer.out, kernels, declaration);
        bool is_entry = put_copies(printer.out, kernels, unit, declaration);
        if (is_kept && !is_entry) put_tokens(&printer, unit, MAX(at, declaration->first), declaration->last);
        put_machines_after(printer.out, kernels, declaration);
        at = MAX(at, declaration->last + 1);
    }
    put_tokens(&printer, unit, at, (int)unit->source->tokens->len - 1);
    put_global_blocks(printer.out, kernels, unit);
    return printer.out->str;
}

/* Most launches have no unset value to follow, so that is a form of its own, which their compiler never parses. */
char *emit_unit(struct unit *unit, GPtrArray *kernels) {
    char *plain = form_of(unit, kernels);
    bool any_follows = false;
    EACH (struct kernel, kernel, kernels) any_follows |= kernel->is_following = kernel->traits.can_follow;
    char *following = any_follows ? form_of(unit, kernels) : NULL;
    EACH (struct kernel, kernel, kernels) kernel->is_following = false;
    return following ? g_strconcat("\n#if !CLSAN_FOLLOWS\n", plain, "\n#else\n", following, "\n#endif\n", NULL) : plain;
}
