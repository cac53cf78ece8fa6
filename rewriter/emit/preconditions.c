/* Fills in preconditions.cl. */
#include "rewriter/emit/printer.h"

static void put_checks(struct printer *printer, const struct node *operand) {
    const struct type *type = operand->type;
    for (const struct site *site = operand->preconditions; site; site = site->next) {
        for (int i = 0; i < (type->kind == TYPE_VECTOR ? type->count : 1); i++) {
            const char *component = type->kind != TYPE_VECTOR ? ""
                                    : type->is_gnu_vector     ? g_strdup_printf("[%d]", i)
                                                              : g_strdup_printf(".s%x", (unsigned)i);
            put_template(printer, "component_precondition",
                         HOLES(TEXT("switches", switches_of(printer, site)), NUMBER("site", site->index),
                               NUMBER("id", operand->id), TEXT("component", component),
                               NUMBER("least", site->facts.least), NUMBER("most", site->facts.most),
                               NUMBER("excludes", site->facts.excludes), NUMBER("replacement", site->replacement)));
        }
    }
}

void put_with_preconditions(struct printer *printer, node_printer *print, const struct node *operand) {
    put_template(printer, "precondition",
                 HOLES(TYPE("T", operand->type), NUMBER("id", operand->id), PRINTED("value", print, operand),
                       PRINTED("checks", put_checks, operand)));
}
