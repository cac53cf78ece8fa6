/* Checked loads, stores and updates, as statement expressions. Each evaluates its operands once, and its names carry
 * the id of the lvalue. With the site's switches off, what is left compiles to the plain access. */
#include "rewriter/emit/printer.h"

/* The vector that a chain of swizzles is of, or else the lvalue itself. */
static const struct node *whole_of(const struct node *lvalue) {
    while (lvalue->kind == NODE_SWIZZLE) lvalue = lvalue->kids[0];
    return lvalue;
}

static char *swizzles_of(const struct node *lvalue) {
    return lvalue->kind == NODE_SWIZZLE ? g_strconcat(swizzles_of(lvalue->kids[0]), ".", lvalue->name, NULL) : "";
}

static void put_address(struct printer *printer, const struct node *lvalue) {
    if (lvalue->kind == NODE_DEREFERENCE) put(printer, "(%N)", lvalue->kids[0]);
    else put(printer, "&(%N)", lvalue);
}

/* Declares `clsan_p<id>`, and `clsan_a<id>`, the type of an unaligned access. */
static void put_pointer(struct printer *printer, const struct site *site) {
    const struct node *whole = whole_of(site->node);
    int id = site->node->id;
    struct type target = *site->type;
    target.space = (enum address_space)site->facts.space;
    bool in_vector = whole->kind == NODE_SUBSCRIPT && whole->kids[0]->type->kind == TYPE_VECTOR;
    struct type plain = {.kind = target.kind, .element = target.element, .name = target.name};
    if (site->is_packed || site->facts.alignment)
        put(printer, "typedef %Q clsan_a%d __attribute__((aligned(1))); ", &plain, id);
    if (site->is_packed) {
        target.kind = TYPE_OTHER;
        target.name = g_strdup_printf("clsan_a%d", id);
    }
    put(printer, "%Q *clsan_p%d = (%Q *)", &target, id, &target);
    put_address(printer, in_vector ? whole->kids[0] : whole);
    if (in_vector) put(printer, " + (%N)", whole->kids[1]);
    put(printer, "; ");
}

void put_target(struct printer *printer, const struct site *site) {
    if (!site->facts.looks_up) put(printer, "%O", site->node);
    else
        put(printer, "clsan_look_up(clsan, %O, %Aclsan_p%d + %l, %l, %l, %d)", site->node, (int)site->facts.space,
            site->node->id, site->skip, site->facts.size, site->facts.space,
            (int)printer->kernel->traits.hides_objects);
}

void put_check(struct printer *printer, const struct site *site, const char *value) {
    int id = site->node->id;
    bool only_bounds = !site->reaches_shared && !site->facts.alignment;
    put(printer, "int clsan_ok%d = !%S ? 1 : %s(clsan, ", id, site, only_bounds ? "clsan_inside" : "clsan_access");
    put_target(printer, site);
    put(printer, ", %Aclsan_p%d + %l, ", (int)site->facts.space, id, site->skip);
    if (only_bounds) put(printer, "%l, %d); ", site->facts.size, site->index);
    else put(printer, "%D, %s); ", site, value);
}

void put_zero(struct printer *printer, const struct type *type, const char *name) {
    put(printer, type->kind == TYPE_RECORD ? "%T %s = {}; " : "%T %s = 0; ", type, name);
}

static char *place_of(const struct site *site, bool is_unaligned) {
    int id = site->node->id;
    if (!is_unaligned) return g_strdup_printf("(*clsan_p%d)%s", id, swizzles_of(site->node));
    struct type target = {
        .space = (enum address_space)site->facts.space, .is_volatile = true, .name = g_strdup_printf("clsan_a%d", id)};
    return g_strdup_printf("(*(%s *)clsan_p%d)%s", type_qualified(&target), id, swizzles_of(site->node));
}

/* Declares `clsan_v<id>` as what the access loads. */
static void put_fetch(struct printer *printer, const struct site *site) {
    int id = site->node->id;
    put_zero(printer, site->node->type, g_strdup_printf("clsan_z%d", id));
    if (site->facts.may_report_late)
        put(printer,
            "%T clsan_y%d = !(%S >> CLSAN_CHECK_BITS) ? clsan_z%d : (*(clsan_ok%d ? clsan_p%d : "
            "CLSAN_HARMLESS(clsan_p%d)))%s; ",
            site->node->type, id, site, id, id, id, id, swizzles_of(site->node));
    put(printer, "%T clsan_v%d = !clsan_ok%d ? clsan_z%d : ", site->node->type, id, id, id);
    if (site->facts.may_report_late) put(printer, "%S >> CLSAN_CHECK_BITS ? clsan_y%d : ", site, id);
    if (site->facts.alignment)
        put(printer, "(%S & CLSAN_CHECK_ALIGNMENT) && clsan_ok%d == CLSAN_GO_UNALIGNED ? %s : ", site, id,
            place_of(site, true));
    put(printer, "%s; ", place_of(site, false));
}

static void put_commit(struct printer *printer, const struct site *site) {
    int id = site->node->id;
    if (site->facts.alignment)
        put(printer, "if ((%S & CLSAN_CHECK_ALIGNMENT) && clsan_ok%d == CLSAN_GO_UNALIGNED) %s = clsan_v%d; else ",
            site, id, place_of(site, true), id);
    put(printer, "if (clsan_ok%d) %s = clsan_v%d; ", id, place_of(site, false), id);
}

void put_load(struct printer *printer, const struct node *load) {
    const struct site *site = load->kids[0]->site;
    put(printer, "({");
    put_pointer(printer, site);
    put_check(printer, site, "0");
    put_fetch(printer, site);
    put(printer, "clsan_v%d;})", site->node->id);
}

void put_store(struct printer *printer, const struct node *assignment) {
    const struct node *lvalue = assignment->kids[0];
    const struct site *site = lvalue->site;
    int id = lvalue->id;
    /* In the order that clang takes, for programs that depend on it. */
    bool place_first = lvalue->type->kind == TYPE_RECORD;
    put(printer, "({");
    if (place_first) put_pointer(printer, site);
    put(printer, "%T clsan_v%d = (%N); ", lvalue->type, id, assignment->kids[1]);
    if (!place_first) put_pointer(printer, site);
    char *value = g_strdup_printf("(const uchar *)&clsan_v%d", id);
    if (lvalue->kind == NODE_SWIZZLE) {
        put(printer, "%T clsan_w%d = 0; clsan_w%d%s = clsan_v%d; ", site->type, id, id, swizzles_of(lvalue), id);
        value = g_strdup_printf("(const uchar *)&clsan_w%d + %d", id, (int)site->skip);
    }
    put_check(printer, site, value);
    put_commit(printer, site);
    put(printer, "clsan_v%d;})", id);
}

static const char *sign_of(int op) {
    return unit_string(clang_getBinaryOperatorKindSpelling((enum CXBinaryOperatorKind)op));
}

void put_update(struct printer *printer, const struct node *update) {
    const struct node *lvalue = update->kids[0], *operand = update->count > 1 ? update->kids[1] : NULL;
    const struct site *site = lvalue->site;
    int id = lvalue->id;
    /* A product stays in one expression with its sum, so that the compiler may fuse the two as it did before. */
    bool is_product = operand && operand->kind == NODE_BINARY && operand->op == CXBinaryOperator_Mul;
    put(printer, "({");
    if (is_product)
        put(printer, "%T clsan_r%d = (%N); %T clsan_s%d = (%N); ", operand->kids[0]->type, id, operand->kids[0],
            operand->kids[1]->type, id, operand->kids[1]);
    else if (operand) {
        put(printer, "%T clsan_r%d = (", operand->type, id);
        if (update->site) put_shift_count(printer, update);
        else put(printer, "%N", operand);
        put(printer, "); ");
    }
    put_pointer(printer, site);
    put_check(printer, site, "0");
    put_fetch(printer, site);
    put(printer, "%T clsan_w%d = ", lvalue->type, id);
    const char *sign = sign_of(update->op);
    if (is_product) put(printer, "clsan_v%d %s= clsan_r%d * clsan_s%d; ", id, sign, id, id);
    else if (operand) put(printer, "clsan_v%d %s= clsan_r%d; ", id, sign, id);
    else if (update->is_postfix) put(printer, "clsan_v%d%s%s; ", id, sign, sign);
    else put(printer, "%s%sclsan_v%d; ", sign, sign, id);
    put_commit(printer, site);
    put(printer, "clsan_w%d;})", id);
}

void put_shift_count(struct printer *printer, const struct node *shift) {
    const struct node *count = shift->kids[1];
    const struct site *site = shift->site;
    put(printer, "({%T clsan_c%d = (%N); ", count->type, count->id, count);
    for (int lane = 0; lane < (count->type->kind == TYPE_VECTOR ? count->type->count : 1); lane++)
        put(printer, "if (%S) clsan_check_shift(clsan, %d, clsan_c%d%s, %l); ", site, site->index, count->id,
            count->type->kind == TYPE_VECTOR ? g_strdup_printf(".s%x", (unsigned)lane) : "", 8 * site->facts.size);
    put(printer, "clsan_c%d;})", count->id);
}
