/* Which components `.xz`, `.s3a` or `.hi.even` name. */
#include "rewriter/analyse/analyse.h"

#include <string.h>

/* Fills `lanes` with the components that one swizzle picks from `count`, and returns how many. */
static int pick(const char *name, int count, int lanes[MOST_LANES]) {
    int half = (count + 1) / 2;
    bool is_pair = !strcmp(name, "even") || !strcmp(name, "odd");
    if (is_pair || !strcmp(name, "lo") || !strcmp(name, "hi")) {
        for (int i = 0; i < half; i++) lanes[i] = is_pair ? 2 * i + (*name == 'o') : i + half * (*name == 'h');
        return half;
    }
    static const char letters[] = "xyzwrgba";
    bool is_numbered = g_ascii_tolower(*name) == 's';
    int picked = 0;
    for (name += is_numbered; *name && picked < MOST_LANES; name++)
        lanes[picked++] = is_numbered ? g_ascii_xdigit_value(*name) : (int)(strchr(letters, *name) - letters) % 4;
    return picked;
}

static int compose(const struct node *node, int lanes[MOST_LANES], const struct node **vector) {
    if (node->kind != NODE_SWIZZLE) {
        *vector = node;
        for (int i = 0; i < MOST_LANES; i++) lanes[i] = i;
        return (int)node->type->count;
    }
    int outer[MOST_LANES] = {0};
    int count = pick(node->name, compose(node->kids[0], outer, vector), lanes);
    for (int i = 0; i < count; i++) lanes[i] = outer[lanes[i]];
    return count;
}

int swizzle_order(const struct node *swizzle, int lanes[MOST_LANES], const struct node **vector) {
    return compose(swizzle, lanes, vector);
}

uint32_t swizzle_lanes(const struct node *swizzle, const struct node **vector) {
    int lanes[MOST_LANES] = {0};
    uint32_t mask = 0;
    for (int i = compose(swizzle, lanes, vector); i--;) mask |= 1U << lanes[i];
    return mask & ((1U << (*vector)->type->count) - 1);
}
