/* Prints a unit: its types and variables as they were, and in place of each function the copies that the kernels use. A
 * helper gets the context as its first parameter. */
#include "rewriter/emit/emit.h"
#include "rewriter/emit/printer.h"
#include "rewriter/refuse.h"

/* An optimiser may move the address of a kernel's local array into a static function, where PoCL does not look for it.
 */
static bool may_be_static(const struct kernel *kernel, const struct function *function) {
    EACH (struct variable, parameter, function->parameters) {
        const struct type *type = parameter->type;
        if (type->kind == TYPE_POINTER && (type->element->space == AS_LOCAL || type->element->space == AS_GENERIC))
            return false;
    }
    return kernel->units->len == 1;
}

static const char *inlining_of(const struct function *function) {
    for (int at = function->declaration->first; at < function->body->first; at++) {
        if (token_is(unit_token(function->unit, at), "always_inline")) return "__attribute__((always_inline)) ";
        if (token_is(unit_token(function->unit, at), "noinline")) return "__attribute__((noinline)) ";
    }
    return "";
}

static void put_helper_header(struct printer *printer, const struct function *function) {
    put(printer, "\n%s%s", may_be_static(printer->kernel, function) ? "static " : "", inlining_of(function));
    /* NVIDIA takes the address space inside a __typeof__ for the result's own. */
    if (function->result->kind == TYPE_POINTER) put(printer, "%Q *", function->result->element);
    else put(printer, "%T ", function->result);
    put_function_name(printer, function);
    put(printer, "(clsan_context *clsan");
    EACH (struct variable, parameter, function->parameters) {
        put(printer, *parameter->name ? ", %T %s" : ", %T %sclsan_unnamed%d", parameter->type, parameter->name,
            parameter->id);
    }
    put(printer, ")");
}

static void put_prototypes(struct printer *printer, const struct function *caller) {
    GHashTable *declared = g_hash_table_new(NULL, NULL);
    EACH (struct node, node, caller->nodes) {
        if (node->kind != NODE_CALL || !g_hash_table_add(declared, node->callee)) continue;
        put_helper_header(printer, node->callee);
        put(printer, ";");
    }
}

static void put_helper(struct printer *printer) {
    put_prototypes(printer, printer->function);
    put_helper_header(printer, printer->function);
    put(printer, " {");
    int passed = 0;
    EACH (struct variable, parameter, printer->function->parameters) {
        if (takes_object(printer->function, parameter))
            put(printer, "\nclsan_object clsan_o%d = clsan->passed[%d];", parameter->id, passed++);
        else if (type_has_origin(parameter->type))
            put(printer, "\nclsan_object clsan_o%d = clsan_nameless();", parameter->id);
    }
    put_companions(printer, printer->function);
    put(printer, "%N }", printer->function->body);
}

static void put_kernel_header(struct printer *printer) {
    const struct function *entry = printer->function;
    int opening = unit_token_at(entry->unit, clang_getCursorLocation(entry->declaration->cursor));
    while (!token_is(unit_token(entry->unit, opening), "(")) opening++;
    int closing = unit_closing(entry->unit, opening);
    put(printer, "\nCLSAN_KERNEL_ATTRIBUTES ");
    put_tokens(printer, entry->unit, entry->declaration->first, entry->parameters->len ? closing - 1 : opening);
    put(printer,
        "%s__global const struct clsan_plan *restrict clsan_plan, __global uchar *clsan_results, __global ulong "
        "*clsan_shadow, "
        "__global uint *clsan_scratch, uint clsan_tag CLSAN_MAPS%d",
        entry->parameters->len ? ", " : "", printer->kernel->number);
    put_tokens(printer, entry->unit, closing, entry->body->first - 1);
}

static void put_prologue(struct printer *printer) {
    const struct function *entry = printer->function;
    put(printer, " {\nCLSAN_DECLARE_CONTEXT;"
                 "\nclsan_start(clsan, clsan_plan, clsan_results, clsan_shadow, clsan_scratch, clsan_tag);");
    EACH (struct variable, parameter, entry->parameters) {
        if (!variable_is_tracked(parameter)) continue;
        put(printer, "\nclsan_object clsan_o%d = ", parameter->id);
        put_object(printer, parameter->target);
        put(printer, ";");
    }
    EACH (struct variable, object, printer->kernel->objects) {
        bool is_visible = !object->function && object->unit == entry->unit && object->token < entry->declaration->first;
        if (object->lookup < 0 || !(is_visible || object->object < printer->kernel->traits.parameter_count)) continue;
        put(printer, "\n");
        put_known(printer, object);
        put(printer, ";");
    }
    put_companions(printer, entry);
}

/* The kernel's local variables must stay in its outermost block, so the body's own braces go. */
static void put_kernel(struct printer *printer) {
    struct node body = *printer->function->body;
    body.first++;
    body.last--;
    put(printer, "\n#if !CLSAN_MEETS%d", printer->kernel->number);
    put_prototypes(printer, printer->function);
    put_kernel_header(printer);
    put_prologue(printer);
    put(printer, "%N\nclsan_end(clsan); }\n#endif\n", &body);
}

/* This form comes last, where all that its helpers name has been declared. */
static void put_meeting_kernel(struct printer *printer) {
    put(printer, "\n#if CLSAN_MEETS%d", printer->kernel->number);
    EACH (struct function, function, printer->kernel->functions)
        if (function->has_barriers) put_prototypes(printer, function);
    put_kernel_header(printer);
    put_prologue(printer);
    put_machine(printer);
    put(printer, " }\n#endif\n");
}

static void put_copies(GString *out, GPtrArray *kernels, const struct declaration *declaration) {
    EACH (struct kernel, kernel, kernels) {
        EACH (struct function, function, kernel->functions) {
            if (function->declaration != declaration) continue;
            EACH (struct variable, variable, function->variables)
                if (function != kernel->entry && kernels->len > 1 && variable->facts.space == AS_GLOBAL)
                    refuse("the helper '%s' has a static variable, which the kernels' twins could not share",
                           declaration->name);
            struct printer printer = {.out = out, .kernel = kernel, .function = function};
            (function == kernel->entry ? put_kernel : put_helper)(&printer);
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

char *emit_unit(struct unit *unit, GPtrArray *kernels) {
    struct printer printer = {.out = g_string_new("")};
    int at = 0;
    for (unsigned i = 0; i < unit->functions->len; i++) {
        const struct declaration *declaration = &g_array_index(unit->functions, struct declaration, i);
        if (!declaration->is_definition && !is_defined(((struct kernel *)kernels->pdata[0])->units, declaration->name))
            continue;
        put_tokens(&printer, unit, at, declaration->first - 1);
        put_copies(printer.out, kernels, declaration);
        at = MAX(at, declaration->last + 1);
    }
    put_tokens(&printer, unit, at, (int)unit->source->tokens->len - 1);
    EACH (struct kernel, kernel, kernels) {
        if (kernel->entry->unit != unit || !kernel->entry->has_barriers) continue;
        kernel->no_meeting = machine_obstacle(kernel);
        printer.kernel = kernel;
        printer.function = kernel->entry;
        if (!kernel->no_meeting) put_meeting_kernel(&printer);
    }
    return printer.out->str;
}
