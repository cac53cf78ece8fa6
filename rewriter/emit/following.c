/* Fills in following.cl, for values, variables and calls. */
#include "rewriter/emit/marks.h"

#include <string.h>

static char *address_of(const char *prefix, int id) { return g_strdup_printf("(clsan_marks)&clsan_%s%d", prefix, id); }

static void put_spread(struct printer *printer, const char *to, const struct node *value, bool by_bytes) {
    const struct type *type = value->type;
    put_template(printer, "spread",
                 HOLES(TEXT("to", to), TEXT("marks", marks_of(value)), TEXT("Marks", marks_type(type)),
                       NUMBER("is_aggregate", is_aggregate(type)), NUMBER("count", part_count(type)),
                       NUMBER("width", by_bytes ? part_width(type) : 1)));
}

static void put_set(struct printer *printer, const char *to, const char *marks) {
    put_template(printer, "set_marks", HOLES(TEXT("to", to), TEXT("marks", marks)));
}

static void put_initial(struct printer *printer, const struct variable *variable, const struct node *value) {
    if (variable->unset.is_mapped) put_spread(printer, address_of("vm", variable->id), value, true);
    else put_set(printer, g_strdup_printf("clsan_vm%d", variable->id), marks_of(value));
}

static bool is_unmapped_change(const struct node *node) {
    if (node->kind != NODE_ASSIGN && node->kind != NODE_UPDATE) return false;
    const struct variable *variable = unmapped_variable(node->kids[0]);
    return variable && has_marks(variable);
}

static bool reads_origin(const struct node *node) {
    EACH_SUSPECT (variable, node)
        if (variable->unset.site) return node->unset.origins;
    return false;
}

static bool is_handed(const struct node *value) {
    return value->parent->kind == NODE_CALL && value->unset.origins && !value->unset.use &&
           parameter_for(value)->unset.is_handed;
}

static bool selects(const struct node *value) {
    return value->parent->unset.origins && selector_of(value->parent) == value;
}

/* An operand of `?:`, `&&` or `||` that says what the whole has from the side that was taken. */
static bool is_side(const struct node *value) {
    const struct node *choice = value->parent;
    if (!is_sequenced(choice) || !has_own_marks(choice)) return false;
    return value != choice->kids[0] || choice->count == 2;
}

static bool can_be_held(const struct node *value) { return value->kind != NODE_LIST && type_has_marks(value->type); }

static bool initialises(const struct node *value) {
    return value->parent->kind == NODE_DEFINE && has_marks(value->parent->variable) && can_be_held(value);
}

static bool is_returned(const struct printer *printer, const struct node *value) {
    return value->parent->kind == NODE_RETURN && printer->function->returned_origins && can_be_held(value);
}

/* The outermost list of an element of an array or a struct, and the element's place in it; NULL for any other value. */
static const struct node *list_of(const struct printer *printer, const struct node *value, int64_t *offset) {
    if (value->parent->kind != NODE_LIST || !is_aggregate(value->parent->type) || !flows_on(value)) return NULL;
    for (*offset = 0; value->parent->kind == NODE_LIST; value = value->parent)
        *offset += offset_in_list(printer->function->unit, value);
    return has_own_marks(value) ? value : NULL;
}

/* A vector in braces cannot be held either, so its last component speaks for it. */
static const struct node *element_ended_by(const struct node *value) {
    const struct node *list = value->parent;
    if (list->kind == NODE_LIST && list->type->kind == TYPE_VECTOR && value == list->kids[list->count - 1]) return list;
    return value->kind == NODE_LIST ? NULL : value;
}

bool is_followed_up(const struct printer *printer, const struct node *value) {
    if (!printer->kernel->is_following || !value->parent || value->is_lvalue || value->kind == NODE_LIST) return false;
    int64_t offset;
    return value->unset.use || is_unmapped_change(value) || reads_origin(value) || is_handed(value) ||
           is_regrouped(value) || absorbs(value) || is_shift_count(value) || selects(value) || is_side(value) ||
           initialises(value) || is_returned(printer, value) || list_of(printer, element_ended_by(value), &offset);
}

static void put_selection(struct printer *printer, const struct node *value) {
    const struct node *parent = value->parent;
    put_template(printer, selects(value) ? "select" : "absorb",
                 HOLES(NUMBER("id", value->id), TYPE("T", value->type), TEXT("Marks", marks_type(value->type)),
                       TEXT("marks", marks_of(value)), NUMBER("is_vector", value->type->kind == TYPE_VECTOR),
                       NUMBER("masks_bytes", parent->op == CXBinaryOperator_And && is_bytewise(parent->type)),
                       NUMBER("top_bit", 8 * component_type(value)->size - 1),
                       NUMBER("shuffles", parent->kind == NODE_BUILTIN && g_str_has_prefix(parent->name, "shuffle"))));
}

static void put_side(struct printer *printer, const struct node *value) {
    const struct node *choice = value->parent;
    const char *name = g_strdup_printf("clsan_nm%d", choice->id);
    if (is_aggregate(choice->type)) put_spread(printer, name, value, false);
    else
        put_set(printer, name,
                value == choice->kids[0] || !flows_on(value) ? "(uchar)0"
                : choice->kind == NODE_BINARY                ? filled(choice->type, all_marks(value))
                                                             : marks_of(value));
}

static void put_used_marks(struct printer *printer, const struct node *value) {
    const struct node *call = value->parent;
    bool is_write = is_builtin(call, BUILTIN_IMAGE_WRITE);
    if (lane_count(value->type) != 4 || !(is_write || is_builtin(call, BUILTIN_IMAGE_READ)))
        put(printer, "%s", all_marks(value));
    else
        put_template(printer, "marks_for_image",
                     HOLES(TEXT("marks", marks_of(value)), PROVENANCE("image", call->kids[0]),
                           NUMBER("is_colour", is_write && value == call->kids[call->count - 1])));
}

void put_follow_up(struct printer *printer, const struct node *value) {
    if (!is_followed_up(printer, value)) return;
    if (is_unmapped_change(value)) {
        if (has_own_marks(value))
            put_set(printer, g_strdup_printf("clsan_nm%d", value->id), changed_marks(value, marks_in(value->kids[0])));
        put(printer, " %s", marks_assignment(value->kids[0], marks_of(value)));
    }
    if (reads_origin(value)) put_template(printer, "note_unset", HOLES(TEXT("marks", all_marks(value))));
    if (value->unset.use)
        put_template(printer, "use_marks",
                     HOLES(NUMBER("site", value->unset.use->index), NUMBER("is_lost", value->unset.is_lost),
                           PRINTED("marks", put_used_marks, value)));
    if (is_handed(value) || is_regrouped(value))
        put_spread(printer, address_of("cm", value->id), value, is_regrouped(value));
    if (is_shift_count(value)) put_template(printer, "shift_count", HOLES(NUMBER("id", value->id)));
    if (absorbs(value) || selects(value)) put_selection(printer, value);
    if (is_side(value)) put_side(printer, value);
    if (initialises(value)) put_initial(printer, value->parent->variable, value);
    if (is_returned(printer, value)) put_spread(printer, "clsan_result_marks", value, false);
    int64_t offset;
    const struct node *list = list_of(printer, element_ended_by(value), &offset);
    if (list)
        put_spread(printer, g_strdup_printf("clsan_nm%d + %d", list->id, (int)offset), element_ended_by(value), true);
}

static void put_variable(struct printer *printer, const char *prefix, int id, const struct type *type, bool has_bytes) {
    put_template(printer, "marks_variable",
                 HOLES(TEXT("name", g_strdup_printf("clsan_%s%d", prefix, id)), TEXT("Marks", marks_type(type)),
                       NUMBER("has_bytes", has_bytes), NUMBER("size", type->size)));
}

static void put_start(struct printer *printer, const char *template, const struct variable *variable) {
    const struct site *site = variable->unset.site;
    put_template(printer, template,
                 HOLES(NUMBER("id", variable->id), TEXT("name", variable->spelling),
                       NUMBER("count", part_count(variable->type)), TYPE("T", variable->type),
                       TEXT("switches", site ? switches_of(printer, site) : "0"),
                       NUMBER("mark", site ? CLSAN_MARK(site->facts.origin - 1) : 0)));
}

void put_marks_variables(struct printer *printer, const struct function *function) {
    if (!printer->kernel->is_following) return;
    EACH (struct variable, variable, function->variables)
        if (has_marks(variable)) put_variable(printer, "vm", variable->id, variable->type, variable->unset.is_mapped);
    EACH (struct node, node, function->nodes) {
        if (!node->parent || node->is_lvalue) continue;
        if (has_own_marks(node)) put_variable(printer, "nm", node->id, node->type, is_aggregate(node->type));
        if (is_handed(node) || is_regrouped(node))
            put_variable(printer, "cm", node->id, node->type, is_aggregate(node->type) || is_regrouped(node));
        if (absorbs(node) || selects(node) || is_shift_count(node))
            put_variable(printer, "sm", node->id, node->type, false);
    }
    /* A jump may pass a declaration. */
    EACH (struct variable, variable, function->variables)
        if (variable->unset.site) put_start(printer, "start_marks", variable);
    if (function->returned_origins) put_template(printer, "take_result", NULL);
    if (function->no_result && function->returned_origins) put_start(printer, "start_result", function->no_result);
    EACH (struct variable, parameter, function->parameters)
        if (parameter->unset.is_handed)
            put_template(printer, "take_marks",
                         HOLES(NUMBER("id", parameter->id), NUMBER("place", 1 + parameter->parameter),
                               NUMBER("count", part_count(parameter->type)),
                               NUMBER("width", parameter->unset.is_mapped ? part_width(parameter->type) : 1)));
}

bool hands_marks(const struct printer *printer, const struct node *call) {
    EACH (struct variable, parameter, call->callee->parameters)
        if (parameter->unset.is_handed) return printer->kernel->is_following;
    return printer->kernel->is_following && call->callee->returned_origins;
}

void put_handing(struct printer *printer, const struct node *call) {
    if (!hands_marks(printer, call)) return;
    if (call->callee->returned_origins)
        put_template(printer, "hand", HOLES(NUMBER("place", 0), TEXT("to", address_of("nm", call->id))));
    for (int i = 0; i < call->count; i++) {
        const struct variable *parameter = call->callee->parameters->pdata[i];
        if (parameter->unset.is_handed)
            put_template(printer, "hand",
                         HOLES(NUMBER("place", 1 + parameter->parameter),
                               TEXT("to", is_handed(call->kids[i]) ? address_of("cm", call->kids[i]->id) : "0")));
    }
}

/* Where a declarator is only a name, an initialiser can do both, and that is all that a loop's head has room for. */
static bool starts_by_initialiser(const struct printer *printer, const struct node *define) {
    const struct token *next = unit_token(printer->function->unit, define->last + 1);
    bool is_taken_apart = printer->inlining && define->parent->has_barriers && define->parent->count > 1;
    return !define->count && !define->variable->unset.is_mapped && !is_taken_apart &&
           (token_is(next, ",") || token_is(next, ";"));
}

static bool is_started_apart(const struct printer *printer, const struct node *define) {
    return printer->kernel->is_following && has_marks(define->variable) && !is_in_head(define) &&
           !starts_by_initialiser(printer, define);
}

void put_before_definition(struct printer *printer, const struct node *define) {
    if (is_started_apart(printer, define) && (!define->count || define->variable->unset.site))
        put_start(printer, "start_marks", define->variable);
}

/* A later initialiser of the same declaration may have set the variable, as in `float c, s = sincos(x, &c)`. */
static bool may_have_been_set(const struct node *define) {
    for (int i = 0; i < define->parent->count; i++)
        if (define->parent->kids[i] != define && node_mentions(define->parent->kids[i], define->variable)) return true;
    return false;
}

void put_after_definition(struct printer *printer, const struct node *define) {
    if (!is_started_apart(printer, define)) return;
    if (define->count && !initialises(define->kids[0])) put_initial(printer, define->variable, define->kids[0]);
    if (!define->count && define->variable->unset.site && !may_have_been_set(define))
        put_start(printer, "start_value", define->variable);
}

void put_definition(struct printer *printer, const struct node *define) {
    put_plain(printer, define);
    if (printer->kernel->is_following && has_marks(define->variable) && starts_by_initialiser(printer, define))
        put_start(printer, "start_by_initialiser", define->variable);
}
