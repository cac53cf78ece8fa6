/* Fills in provenance.cl. */
#include "rewriter/emit/marks.h"

static bool has_temporary(const struct node *node) {
    const struct node *inner;
    if (node->is_lvalue || !type_has_provenance(node->type)) return false;
    enum provenance_step step = provenance_step(node, &inner);
    if (step != PROVENANCE_EITHER)
        return step == PROVENANCE_RESULT || (step == PROVENANCE_UNKNOWN && node->type->kind == TYPE_POINTER);
    /* A choice between printf's strings stays as it was. */
    struct points_to points_to = points_to_of(node);
    return points_to.objects || points_to.unknown || points_to.null || !points_to.nameless;
}

void put_object(struct printer *printer, const struct variable *variable) {
    const struct object_facts *facts = &variable->facts;
    const char *template = facts->kind == OBJECT_IMAGE || facts->kind == OBJECT_SAMPLER ? "image_object"
                           : variable->object < printer->kernel->traits.parameter_count ? "argument_object"
                           : variable_is_shared(printer->kernel, variable)              ? "shared_object"
                                                                                        : "own_object";
    put_template(
        printer, template,
        HOLES(TEXT("name", reached_as(variable, variable->spelling)), NUMBER("is_temporary", !variable->spelling),
              TEXT("Pointer", variable->spelling ? "" : type_pointer_to(variable->type)),
              NUMBER("has_marks", printer->kernel->is_following && has_marks(variable) && variable->unset.is_mapped),
              NUMBER("id", variable->id), NUMBER("object", variable->object), NUMBER("size", facts->size),
              TEXT("as_number", number_cast(printer, (enum address_space)facts->space)), NUMBER("space", facts->space),
              NUMBER("cell_log2", facts->cell_log2), NUMBER("lane_cell_log2", facts->lane_cell_log2),
              NUMBER("kernel", printer->kernel->number)));
}

void put_known(struct printer *printer, const struct variable *variable) {
    put(printer, "clsan_know(clsan, %d,", variable->lookup);
    put_object(printer, variable);
    put(printer, ", %d, %d)", (int)variable->facts.space, variable->is_exposed);
}

/* `bits` are clang's numbers for the modes, which the driver's need not be. */
static void put_constant_sampler(struct printer *printer, int64_t bits) {
    put(printer, "clsan_sampler(%s | %s)", bits & 0xe ? "CLK_ADDRESS_CLAMP" : "CLK_ADDRESS_NONE",
        bits & 1 ? "CLK_NORMALIZED_COORDS_TRUE" : "0");
}

void put_provenance(struct printer *printer, const struct node *node) {
    const struct node *inner;
    enum provenance_step step = provenance_step(node, &inner);
    const char *early = early_value(printer, node);
    if (early) put(printer, "%s_object", early);
    else if (step == PROVENANCE_INNER) put_provenance(printer, inner);
    else if (step == PROVENANCE_VARIABLE) put(printer, "clsan_o%d", inner->variable->id);
    else if (step == PROVENANCE_NULL) put(printer, "clsan_null()");
    else if (step == PROVENANCE_OBJECT && node->variable->object >= 0) put_object(printer, node->variable);
    else if (node->type->kind == TYPE_SAMPLER && node->is_constant) put_constant_sampler(printer, node->value);
    else if (has_temporary(node)) put(printer, "clsan_t%d", node->id);
    else put(printer, "clsan_nameless()");
}

bool provenance_is_settled(const struct node *node) {
    const struct node *inner;
    enum provenance_step step = provenance_step(node, &inner);
    if (node->kind == NODE_ASSIGN || node->kind == NODE_TEMPORARY || is_sequenced(node)) return false;
    return step == PROVENANCE_INNER ? provenance_is_settled(inner) : !has_temporary(node);
}

static char *provenance_name(const struct variable *variable) { return g_strdup_printf("clsan_o%d", variable->id); }
static char *temporary_name(const struct node *node) { return g_strdup_printf("clsan_t%d", node->id); }

void put_provenance_variables(struct printer *printer, const struct function *function) {
    EACH (struct variable, variable, function->variables) {
        if (!variable->spelling)
            put_template(printer, "holder",
                         HOLES(NUMBER("id", variable->id), TYPE("T", variable->type),
                               NUMBER("has_room", function->unit->is_cpp && variable->type->kind != TYPE_ARRAY)));
        else if (variable_is_tracked(variable) && variable->parameter < 0)
            put_template(printer, "provenance_variable", HOLES(TEXT("name", provenance_name(variable))));
    }
    EACH (struct node, node, function->nodes)
        if (has_temporary(node))
            put_template(printer, "provenance_variable", HOLES(TEXT("name", temporary_name(node))));
    put_kept_variables(printer, function);
    put_marks_variables(printer, function);
}

static void put_known_temporary(struct printer *printer, const struct node *node) {
    put_known(printer, node->variable);
}

void put_temporary_object(struct printer *printer, const struct node *node) {
    const struct variable *temporary = node->variable;
    const struct node *value = node->kids[0];
    put_template(printer, "temporary",
                 HOLES(NUMBER("id", temporary->id), TYPE("T", temporary->type), NODE("value", value),
                       TEXT("Pointer", type_pointer_to(temporary->type)),
                       NUMBER("is_literal", value->type->kind == TYPE_ARRAY ||
                                                (value->kind == NODE_COMPOUND && value->type->kind != TYPE_VECTOR)),
                       NUMBER("has_room", printer->function->unit->is_cpp && value->type->kind != TYPE_ARRAY),
                       NUMBER("is_looked_up", temporary->lookup >= 0), PRINTED("know", put_known_temporary, node)));
}

/* `value`, as a `type`, leaving its object in `name`. That can come first, which makes less code, only if the value
 * makes no use of what `name` held before. */
static void put_noting(struct printer *printer, const struct node *value, const struct type *type, const char *name,
                       bool uses_old) {
    put_template(printer, provenance_is_settled(value) && !uses_old ? "noted_before" : "noted_after",
                 HOLES(TEXT("name", name), TYPE("T", type), NUMBER("id", value->id), NODE("value", value),
                       PROVENANCE("object", value),
                       NUMBER("is_null", is_null_pointer(value) && !is_held(printer, value))));
}

static bool is_declared_by_typeof(const struct variable *variable) {
    const char *type = unit_string(clang_getTypeSpelling(clang_getCursorType(variable->cursor)));
    return g_regex_match_simple("\\btypeof\\b", type, G_REGEX_RAW, 0);
}

static void put_value_noting(struct printer *printer, const struct node *node, const struct variable *variable) {
    const struct node *value = node->kids[node->count - 1];
    put_tokens(printer, printer->function->unit, node->first, value->first - 1);
    if (variable->type->is_reference) put(printer, "*");
    /* To NVIDIA that may be a private pointer, which the twin's own name for the type does not convert to. */
    else if (is_declared_by_typeof(variable)) put(printer, "(__typeof__(%s))", variable->spelling);
    put_noting(printer, value, variable->type, provenance_name(variable), node_mentions(value, variable));
    put_tokens(printer, printer->function->unit, value->last + 1, node->last);
}

static void put_noted_side(struct printer *printer, const struct node *side) {
    put_noting(printer, side, side->parent->type, temporary_name(side->parent), false);
}

static bool put_temporary(struct printer *printer, const struct node *node) {
    if (!has_temporary(node) || node->kind == NODE_LIST || printer->noting == node) return false;
    if (node->kind == NODE_CONDITIONAL && node->count == 3) {
        put_template(printer, "noted_choice",
                     HOLES(NODE("test", node->kids[0]), PRINTED("yes", put_noted_side, node->kids[1]),
                           PRINTED("no", put_noted_side, node->kids[2])));
        return true;
    }
    const struct node *outer = printer->noting;
    printer->noting = node;
    put_template(printer, "noted_result",
                 HOLES(TYPE("T", node->type), NUMBER("id", node->id), NODE("value", node),
                       NUMBER("is_call", node->kind == NODE_CALL), NUMBER("keepers", node->last_keepers),
                       TEXT("as_number", number_cast(printer, node->type->element->space))));
    printer->noting = outer;
    return true;
}

void put_stored_pointer(struct printer *printer, const struct node *node) {
    bool is_moved = is_moved_in_memory(node);
    put_template(printer, "stored_pointer",
                 HOLES(NUMBER("id", node->id), PROVENANCE("object", node), NUMBER("is_moved", is_moved),
                       NUMBER("is_shared", printer->kernel->shares_pointers), NUMBER("keepers", node->next_keepers),
                       TEXT("as_number", number_cast(printer, node->type->element->space)),
                       NUMBER("is_postfix", is_moved && node->is_postfix), NUMBER("has_step", node->count > 1),
                       NUMBER("step", is_moved ? node->kids[node->count - 1]->id : 0),
                       TEXT("forth", node->op == CXBinaryOperator_Add ? "+" : "-"),
                       TEXT("back", node->op == CXBinaryOperator_Add ? "-" : "+")));
}

/* A private variable becomes known to look-ups when its address is taken. */
static bool put_escape(struct printer *printer, const struct node *node) {
    const struct variable *variable = node->kind == NODE_ADDRESS ? lvalue_variable(node->kids[0]) : NULL;
    if (!variable || variable->lookup < 0 || variable->facts.space != AS_PRIVATE || !variable->spelling) return false;
    put(printer, "(");
    put_known(printer, variable);
    put(printer, ", ");
    put_plain(printer, node);
    put(printer, ")");
    return true;
}

bool put_provenance_change(struct printer *printer, const struct node *node) {
    if (!type_has_provenance(node->type) || is_static_initialiser(node)) return false;
    const struct variable *variable = node->kind == NODE_DEFINE && node->count ? node->variable : NULL;
    if (node->kind == NODE_ASSIGN && node->kids[0]->kind == NODE_VARIABLE) variable = node->kids[0]->variable;
    if (!variable || !variable_is_tracked(variable))
        return node->kind != NODE_DEFINE && (put_temporary(printer, node) || put_escape(printer, node));
    if (node->kids[node->count - 1]->kind == NODE_LIST)
        return false; /* `p = {}` is null, as its provenance variable is at first */
    put_value_noting(printer, node, variable);
    return true;
}
