/* Fills in calls.cl. */
#include "rewriter/analyse/call_paths.h"
#include "rewriter/emit/marks.h"

char *function_name(const struct function *function) {
    return g_strdup_printf("clsan_f%d_%s", function->id, function->declaration->name);
}

static bool passes_objects(const struct node *call) {
    EACH (struct variable, parameter, call->callee->parameters)
        if (takes_object(call->callee, parameter)) return true;
    return false;
}

/* How many arguments are evaluated before the objects are passed: any whose object is not settled, any that makes a
 * call of its own, which would pass other objects, and, to keep the order, all before those. */
static int count_ahead(const struct printer *printer, const struct node *call) {
    bool passes = passes_objects(call);
    for (int i = passes || call->callee->path_bits || hands_marks(printer, call) ? call->count : 0; i > 0; i--) {
        const struct node *argument = call->kids[i - 1];
        if (node_calls(argument)) return i;
        if (passes && argument->type->kind == TYPE_POINTER && !provenance_is_settled(argument)) return i;
    }
    return 0;
}

static bool can_be_held(const struct node *argument) {
    return !argument->is_constant && argument->first <= argument->last && argument->type->kind != TYPE_IMAGE &&
           argument->type->kind != TYPE_SAMPLER && argument->type->clang.kind != CXType_Pipe;
}

void put_path(struct printer *printer, const struct node *call) {
    if (!call->callee->path_bits) return;
    put_template(printer, "path", HOLES(NUMBER("place", call->callee->path_place), NUMBER("call", call_number(call))));
}

static void put_before(struct printer *printer, const struct node *call) {
    for (int i = 0, ahead = count_ahead(printer, call); i < ahead; i++) {
        const struct node *argument = call->kids[i];
        if (!can_be_held(argument)) continue;
        put_template(printer, "argument_ahead",
                     HOLES(TYPE("T", argument->type), NUMBER("id", argument->id), NODE("value", argument)));
    }
    for (int i = 0, place = 0; i < call->count; i++)
        if (takes_object(call->callee, call->callee->parameters->pdata[i]))
            put_template(printer, "pass_object", HOLES(NUMBER("place", place++), PROVENANCE("object", call->kids[i])));
    put_path(printer, call);
    put_handing(printer, call);
}

static void put_argument(struct printer *printer, const struct node *call, int position) {
    const struct node *argument = call->kids[position];
    const struct variable *parameter = call->callee->parameters->pdata[position];
    put(printer, parameter->type->is_reference ? "*(" : "(");
    if (argument->last < argument->first) put(printer, "this");
    else if (position < count_ahead(printer, call) && can_be_held(argument)) put(printer, "clsan_g%d", argument->id);
    else put_node(printer, argument);
    put(printer, ")");
}

/* A block that is written in a function has captured the context. */
static void put_given(struct printer *printer, const struct node *call) {
    bool takes_context = call->callee->kind != FUNCTION_LOCAL_BLOCK;
    if (takes_context) put(printer, "clsan");
    for (int i = call->callee->takes_this; i < call->count; i++) {
        if (i || takes_context) put(printer, ", ");
        put_argument(printer, call, i);
    }
}

/* In C++ the copy is where the function is, so the call keeps its object, its scopes and its template's arguments. */
static void put_member_or_scoped(struct printer *printer, const struct node *call) {
    const struct unit *unit = printer->function->unit;
    int opening = call->name_token;
    while (unit_closing(unit, opening) < call->last) opening++;
    if (call->callee->takes_this) {
        put_argument(printer, call, 0);
        put(printer, "->");
    } else put_tokens(printer, unit, call->first, call->name_token - 1);
    put(printer, " %s", function_name(call->callee));
    put_tokens(printer, unit, call->name_token + 1, opening - 1);
}

static void put_callee(struct printer *printer, const struct node *call) {
    if (call->closure) put_closure(printer, call->closure);
    else if (call->callee->kind == FUNCTION_LOCAL_BLOCK) put(printer, "%s", call->name);
    else if (printer->function->unit->is_cpp) put_member_or_scoped(printer, call);
    else put(printer, "%s", function_name(call->callee));
}

void put_call(struct printer *printer, const struct node *call) {
    put_template(printer, "call",
                 HOLES(NUMBER("gives_reference", call->type->is_reference),
                       NUMBER("passes", passes_objects(call) || call->callee->path_bits || hands_marks(printer, call)),
                       PRINTED("before", put_before, call), PRINTED("name", put_callee, call),
                       PRINTED("given", put_given, call)));
}

void put_return(struct printer *printer, const struct node *node) {
    const struct function *function = printer->function;
    const struct node *value = node->count ? node->kids[0] : NULL;
    bool is_entry = function == printer->kernel->entry, is_pointer = value && function->result->kind == TYPE_POINTER;
    if (!is_entry && !printer->inlining && !is_pointer && !function->synchronises) {
        put_plain(printer, node);
        return;
    }
    put_template(printer, printer->inlining ? "inlined_return" : "return",
                 HOLES(TYPE("T", function->result), NODE("value", value), PROVENANCE("object", value),
                       NUMBER("has_value", value != NULL),
                       NUMBER("has_result", value && function->result->kind != TYPE_VOID),
                       NUMBER("is_pointer", is_pointer), NUMBER("is_reference", function->result->is_reference),
                       NUMBER("is_entry", is_entry), NUMBER("synchronises", function->synchronises),
                       NUMBER("inlining", printer->inlining ? printer->inlining->number : 0)));
}

void put_body(struct printer *printer) {
    const struct function *function = printer->function;
    put(printer, " {");
    if (function->kind == FUNCTION_GLOBAL_BLOCK) put(printer, "%s", contraction_of(function));
    int place = 0;
    EACH (struct variable, parameter, function->parameters) {
        bool is_passed = takes_object(function, parameter);
        if (!type_has_provenance(parameter->type)) continue;
        put_template(printer, "take_object",
                     HOLES(NUMBER("id", parameter->id), NUMBER("is_passed", is_passed), NUMBER("place", place)));
        place += is_passed;
    }
    put_provenance_variables(printer, function);
    put_node(printer, function->body);
    put(printer, function->synchronises ? " CLSAN_PIN; }" : " }");
}

void put_closure(struct printer *printer, const struct node *closure) {
    struct printer inner = {.out = printer->out, .kernel = printer->kernel, .function = closure->callee};
    put_tokens(&inner, inner.function->unit, closure->first, inner.function->body->first - 1);
    put_body(&inner);
}
