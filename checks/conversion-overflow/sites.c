/* A float that is made an integer must fit, once rounded: in a cast, in convert_ without _sat, and in `integer +=
 * float`. */
#include "rewriter/analyse/preconditions.h"

#include <string.h>

/* What makes a value too low, as its distance from the type's least; and too high, from one past its most. */
static const struct rounding {
    const char *suffix, *too_low, *too_high;
} roundings[] = {
    {"_rte", "< -0.5f", ">= -0.5f"}, {"_rtp", "<= -1", "> -1"}, {"_rtn", "< 0", ">= 0"}, {"", "<= -1", ">= 0"}};

static const struct rounding *rounding_of(const struct node *node) {
    const struct rounding *rounding = roundings;
    while (!g_str_has_suffix(node->kind == NODE_BUILTIN ? node->name : "", rounding->suffix)) rounding++;
    return rounding;
}

static bool converts(const struct node *node) {
    if (node->kind == NODE_BUILTIN)
        return node->count == 1 && g_str_has_prefix(node->name, "convert_") && !strstr(node->name, "_sat");
    if (node->kind == NODE_CAST)
        return lane_count(node->type) == lane_count(node->kids[0]->type) || node->kids[0]->type->kind != TYPE_VECTOR;
    return node->kind == NODE_UPDATE && arithmetic_sign(node);
}

void find_conversion_overflow(struct site_search *search, struct node *node) {
    if (!converts(node)) return;
    const struct type *to = component_type(node), *from = component_type(node->kids[node->count - 1]);
    if (type_is_wide_integer(to) && from->kind == TYPE_FLOAT) leave_untested(search);
    if (to->kind != TYPE_INTEGER || to->clang.kind == CXType_Enum || from->kind != TYPE_FLOAT) return;
    int value_bits = 8 * (int)to->size - to->is_signed;
    struct site *site = REQUIRE_TEST(
        search, TEXT("Float", from->size == 8 ? "double" : "float"), NUMBER("is_half", false),
        NUMBER("is_float", from->size != 8), TEXT("value", "clsan_exact"), TEXT("too_low", rounding_of(node)->too_low),
        TEXT("too_high", rounding_of(node)->too_high), NUMBER("is_update", node->kind == NODE_UPDATE),
        NUMBER("is_signed", to->is_signed), NUMBER("value_bits", value_bits));
    if (!site) return;
    site->facts.size = MAX(from->size, 4);
    site->name = g_strdup_printf("%s %d-bit integer", to->is_signed ? "a signed" : "an unsigned", 8 * (int)to->size);
}
