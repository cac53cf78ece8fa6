/* Fills in held.cl. */
#include "rewriter/analyse/preconditions.h"
#include "rewriter/emit/marks.h"

const char *component_of(const struct type *type, int lane) {
    if (type->kind != TYPE_VECTOR) return "";
    return type->is_gnu_vector ? g_strdup_printf("[%d]", lane) : g_strdup_printf(".s%x", (unsigned)lane);
}

static void put_preconditions(struct printer *printer, const struct node *operand) {
    for (const struct site *site = operand->preconditions; site; site = site->next) {
        for (int i = 0; i < lane_count(operand->type); i++)
            put_template(printer, "component_precondition",
                         HOLES(TEXT("switches", switches_of(printer, site)), NUMBER("site", site->index),
                               NUMBER("id", operand->id), TEXT("component", component_of(operand->type, i)),
                               NUMBER("is_wide", type_is_wide_integer(operand->type)),
                               NUMBER("least", site->facts.least), NUMBER("most", site->facts.most),
                               NUMBER("excludes", site->facts.excludes), NUMBER("replacement", site->replacement)));
    }
}

static void put_checks(struct printer *printer, const struct node *node) {
    put_follow_up(printer, node);
    put_tests(printer, node);
    put_preconditions(printer, node);
    put_keeping(printer, node);
    if (node->is_noted) put_stored_pointer(printer, node);
}

bool is_held(const struct printer *printer, const struct node *node) {
    return node->preconditions || (node->is_kept && !node->is_lvalue) || has_tests(node) ||
           is_followed_up(printer, node) || node->is_noted;
}

void put_held(struct printer *printer, node_printer *print, const struct node *node) {
    put_template(printer, "held",
                 HOLES(TYPE("T", node->type), NUMBER("id", node->id), PRINTED("value", print, node),
                       PRINTED("checks", put_checks, node), NUMBER("has_value", node->type->kind != TYPE_VOID)));
}
