/* Fills in accesses.cl. The names in an access carry the id of its lvalue. */
#include "rewriter/emit/marks.h"

char *switches_of(const struct printer *printer, const struct site *site) {
    return g_strdup_printf("CLSAN_S%d_%d", printer->kernel->number, site->index);
}

struct hole *site_holes(const struct printer *printer, const struct site *site) {
    const struct site_facts *facts = &site->facts;
    const struct hole holes[] = {
        NUMBER("id", site->node->id),
        TEXT("switches", switches_of(printer, site)),
        NUMBER("site", site->index),
        PROVENANCE("object", site->node),
        TEXT("as_number", number_cast(printer, (enum address_space)facts->space)),
        NUMBER("size", facts->size),
        NUMBER("skip", site->skip),
        NUMBER("alignment", facts->alignment),
        NUMBER("space", facts->space),
        NUMBER("only_bounds", !site->reaches_shared && !facts->alignment),
        NUMBER("looks_up", facts->looks_up),
        NUMBER("may_be_foreign", printer->kernel->traits.hides_objects),
        NUMBER("knows_strays", printer->kernel->knows_strays),
        NUMBER("may_defer_report", facts->may_defer_report),
        NUMBER("race_code", facts->race_code),
        NUMBER("reads", facts->reads),
        NUMBER("writes", facts->writes),
        NUMBER("is_atomic", site_counts_as_atomic(facts)),
        NUMBER("is_swap", facts->is_swap),
        NUMBER("is_followed", facts->origin),
        NUMBER("has_scope", facts->kind == SITE_ATOMIC && printer->kernel->traits.has_narrow_atomics),
        NUMBER("is_narrow_atomic", facts->is_narrow),
        NUMBER("needs_value", facts->needs_value),
        NUMBER("has_holes", facts->has_holes),
        NUMBER("vector_size", site->vector_size),
        NUMBER("mask", site->mask),
        {0}};
    return g_memdup2(holes, sizeof holes);
}

char *swizzles_of(const struct node *lvalue) {
    return lvalue->kind == NODE_SWIZZLE ? g_strconcat(swizzles_of(lvalue->kids[0]), ".", lvalue->name, NULL) : "";
}

/* A pointer to the site's type, or to one of the typedefs that the template `types` makes of it. */
static const char *pointer_type(const struct site *site, const char *typedef_name, bool is_volatile) {
    struct type target = *site->type;
    target.space = (enum address_space)site->facts.space;
    target.is_volatile |= is_volatile;
    if (typedef_name) target.kind = TYPE_OTHER, target.name = g_strdup_printf("%s%d", typedef_name, site->node->id);
    return type_pointer_to(&target);
}

static void put_access(struct printer *printer, const char *template, const struct node *lvalue,
                       const struct hole *own) {
    const struct site *site = lvalue->site;
    const struct node *whole = lvalue;
    while (whole->kind == NODE_SWIZZLE) whole = whole->kids[0];
    const struct node *place = is_in_vector(whole) ? whole->kids[0] : whole;
    bool is_dereference = place->kind == NODE_DEREFERENCE;
    struct hole *of_site = site_holes(printer, site);
    put_template(printer, template,
                 HOLES(MORE(own), MORE(of_site), TYPE("T", lvalue->type), TEXT("whole", site->type->name),
                       TEXT("P", pointer_type(site,
                                              site->is_packed   ? "clsan_loose"
                                              : site->is_punned ? "clsan_alias"
                                                                : NULL,
                                              false)),
                       TEXT("Loose", site->facts.alignment ? pointer_type(site, "clsan_loose", true) : ""),
                       NUMBER("may_be_loose", site->is_packed || site->facts.alignment),
                       NUMBER("is_punned", site->is_punned), NUMBER("is_dereference", is_dereference),
                       NODE("place", is_dereference ? place->kids[0] : place), NUMBER("in_vector", place != whole),
                       NODE("lane", place != whole ? whole->kids[1] : NULL), NUMBER("has_swizzles", whole != lvalue),
                       TEXT("swizzles", swizzles_of(lvalue)), PRINTED("marks_read", put_marks_read, lvalue->parent),
                       PRINTED("marks_write", put_marks_write, lvalue->parent)));
    g_free(of_site);
}

void put_load(struct printer *printer, const struct node *load) {
    const struct site *site = load->kids[0]->site;
    bool may_read_zeros = site->facts.space == AS_GLOBAL && site->type->size <= CLSAN_LONGEST_DEFERRED_LOAD &&
                          printer->kernel->sites->len > CLSAN_MANY_SITES;
    put_access(printer, "load", load->kids[0], HOLES(TEXT("stored", "0"), NUMBER("may_read_zeros", may_read_zeros)));
}

void put_store(struct printer *printer, const struct node *assignment) {
    const struct node *lvalue = assignment->kids[0];
    put_access(printer, "store", lvalue,
               HOLES(NODE("value", assignment->kids[1]), NUMBER("place_first", lvalue->type->kind == TYPE_RECORD)));
}

static const char *sign_of(const struct node *node) {
    return unit_string(clang_getBinaryOperatorKindSpelling((enum CXBinaryOperatorKind)node->op));
}

void put_update(struct printer *printer, const struct node *update) {
    bool has_operand = update->count > 1;
    put_access(printer, "update", update->kids[0],
               HOLES(TEXT("stored", "0"), TEXT("sign", sign_of(update)), NUMBER("has_operand", has_operand),
                     NUMBER("is_prefix", !has_operand && !update->is_postfix), NUMBER("is_postfix", update->is_postfix),
                     NUMBER("is_kept", update->kids[0]->is_kept), NODE("operand", update->kids[has_operand])));
}
