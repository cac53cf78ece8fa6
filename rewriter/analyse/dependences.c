/* What each value, and whether each statement runs, may vary with: data, the group, the work-item and the arguments.
 * A variable has one answer for all of its life. Work-items that load from one address are taken to agree, since
 * anything else is a race and is reported as one, unless the kernel can order them without a barrier. */
#include "rewriter/analyse/analyse.h"
#include "rewriter/analyse/builtins.h"

struct walk {
    const struct kernel *kernel;
    struct function *function;
    bool grew;
    uint64_t broke, continued, returned; /* what decided the jumps that may have skipped this place */
};

static uint64_t visit(struct walk *walk, struct node *node, uint64_t control);

static void grow(struct walk *walk, uint64_t *set, uint64_t more) {
    walk->grew |= (more & ~*set) != 0;
    *set |= more;
}

static struct points_to targets_of(struct node *place) {
    if (!place->targets) {
        struct points_to points_to = place->site ? place->site->points_to : points_to_of(place);
        place->targets = g_memdup2(&points_to, sizeof points_to);
    }
    return *place->targets;
}

/* Those who load from one address agree, whoever stored there. */
static uint64_t shared_contents(const struct variable *object) {
    uint64_t stored = object->varies & ~(uint64_t)(VARIES_WITH_ITEM | VARIES_WITH_GROUP);
    return VARIES_WITH_CONTENTS | VARIES_WITH_CONTENTS_OF(object->object) |
           (object->facts.space == AS_LOCAL ? VARIES_WITH_GROUP | stored : 0);
}

static uint64_t contents(const struct walk *walk, struct node *place) {
    struct points_to points_to = targets_of(place);
    uint64_t varies = points_to.unknown || points_to.nameless ? VARIES_WITH_ANYTHING : 0;
    bool may_disagree = walk->kernel->orders_within_groups || (place->site && place->site->facts.seeds_swap);
    EACH_POINTEE (object, points_to) {
        if (!variable_is_shared(walk->kernel, object)) varies |= object->varies;
        else if (may_disagree && object->facts.written) varies |= VARIES_WITH_ANYTHING;
        else varies |= shared_contents(object);
    }
    return varies;
}

/* What the number that a pointer is varies with, beside its offset in its object. */
static uint64_t placement(const struct node *pointer) {
    if (pointer->type->kind != TYPE_POINTER || pointer->is_null) return 0;
    enum address_space space = pointer->type->element->space;
    if (space == AS_GLOBAL || space == AS_CONSTANT) return VARIES_WITH_DATA;
    return space == AS_LOCAL ? VARIES_WITH_DATA | VARIES_WITH_GROUP : VARIES_WITH_ANYTHING;
}

static const struct variable *only_object(const struct node *pointer) {
    struct points_to points_to = points_to_of(pointer);
    return pointees(points_to)->len == 1 && !points_to.unknown && !points_to.nameless ? points_to.objects->pdata[0]
                                                                                      : NULL;
}

/* Of the operands of a node that makes a number of them. Offsets are enough to compare within one object. */
static uint64_t placements(const struct node *node) {
    if (node->type->kind == TYPE_POINTER || node->type->kind == TYPE_BOOL || node->type->kind == TYPE_VOID) return 0;
    uint64_t varies = 0;
    for (int i = 0; i < node->count; i++) varies |= placement(node->kids[i]);
    if (!varies || node->kind != NODE_BINARY) return varies;
    const struct node *left = node->kids[0], *right = node->kids[1];
    return is_null_pointer(right) || (only_object(left) && only_object(left) == only_object(right)) ? 0 : varies;
}

static void store(struct walk *walk, struct node *place, uint64_t varies) {
    EACH_POINTEE (object, targets_of(place)) grow(walk, &object->varies, varies);
}

static uint64_t visit_kids(struct walk *walk, struct node *node, int first, uint64_t control) {
    uint64_t varies = 0;
    for (int i = first; i < node->count; i++) varies |= visit(walk, node->kids[i], control);
    return varies;
}

static uint64_t visit_builtin(struct walk *walk, struct node *node, uint64_t control) {
    const struct builtin *builtin = node->builtin;
    uint64_t arguments = visit_kids(walk, node, 0, control), result = arguments | builtin->varies;
    for (int i = 0; i < node->count && builtin->kind != BUILTIN_OBSERVER; i++) {
        struct node *pointer = node->kids[i];
        if (pointer->type->kind != TYPE_POINTER) continue;
        result |= contents(walk, pointer);
        if (builtin->kind != BUILTIN_VECTOR_LOAD)
            store(walk, pointer, result | control | (builtin->kind == BUILTIN_COPY ? VARIES_WITH_DATA : 0));
        if (!pointer->site) continue;
        if (builtin->offset >= 0) pointer->site->facts.varies |= (word)node->kids[builtin->offset]->varies;
        if (builtin->kind == BUILTIN_COPY) pointer->site->facts.varies |= (word)arguments;
    }
    bool is_agreed = builtin->kind == BUILTIN_COLLECTIVE && !(builtin->varies & VARIES_WITH_ITEM);
    return is_agreed ? result & ~(uint64_t)VARIES_WITH_ITEM : result;
}

static uint64_t visit_call(struct walk *walk, struct node *node, uint64_t control) {
    for (int i = 0; i < node->count; i++) {
        struct variable *parameter = node->callee->parameters->pdata[i];
        grow(walk, &parameter->varies, visit(walk, node->kids[i], control));
    }
    grow(walk, &node->callee->entry_varies, control);
    return node->callee->returns_vary;
}

/* A loop's own `varies` is what decides how many rounds it makes. */
static uint64_t visit_loop(struct walk *walk, struct node *node, uint64_t control) {
    uint64_t broke = walk->broke, continued = walk->continued;
    if (node->init) visit(walk, node->init, control);
    control |= node->varies;
    uint64_t rounds = node->test ? visit(walk, node->test, control) : 0;
    visit(walk, node->body, control | rounds);
    walk->continued = continued;
    if (node->step) visit(walk, node->step, control | rounds);
    grow(walk, &node->varies, rounds | walk->broke | walk->returned);
    walk->broke = broke;
    return node->varies;
}

static uint64_t visit_branch(struct walk *walk, struct node *node, uint64_t control) {
    uint64_t broke = walk->broke, test = visit(walk, node->kids[0], control);
    uint64_t result = test | visit_kids(walk, node, 1, control | test);
    if (node->kind == NODE_SWITCH) walk->broke = broke;
    return result;
}

static uint64_t visit_kind(struct walk *walk, struct node *node, uint64_t control) {
    uint64_t varies;
    switch (node->kind) {
    case NODE_LOAD: return visit(walk, node->kids[0], control) | contents(walk, node->kids[0]);
    case NODE_ASSIGN:
    case NODE_UPDATE:
        varies = visit_kids(walk, node, 0, control) | (node->kind == NODE_UPDATE ? contents(walk, node->kids[0]) : 0);
        /* A pointer in memory may be read back as a number. */
        store(walk, node->kids[0], varies | control | (node->kids[0]->variable ? 0 : placement(node)));
        return varies;
    case NODE_DEFINE:
    case NODE_TEMPORARY: grow(walk, &node->variable->varies, visit_kids(walk, node, 0, control)); return 0;
    case NODE_BINARY:
        if (node->op == CXBinaryOperator_LAnd || node->op == CXBinaryOperator_LOr)
            return visit_branch(walk, node, control);
        /* fall through */
    case NODE_CAST:
    case NODE_LIST:
    case NODE_OPAQUE: return visit_kids(walk, node, 0, control) | placements(node);
    case NODE_CONDITIONAL:
    case NODE_IF:
    case NODE_SWITCH: return visit_branch(walk, node, control);
    case NODE_CALL: return visit_call(walk, node, control);
    case NODE_BUILTIN: return visit_builtin(walk, node, control);
    case NODE_ASM:
        for (int i = 0; i < node->count; i++)
            if (node->kids[i]->is_lvalue || node->kids[i]->type->kind == TYPE_POINTER)
                store(walk, node->kids[i], VARIES_WITH_ANYTHING);
        return visit_kids(walk, node, 0, control);
    case NODE_LOOP: return visit_loop(walk, node, control);
    case NODE_GOTO: grow(walk, &walk->function->entry_varies, control); return 0;
    case NODE_BREAK: walk->broke |= control; return 0;
    case NODE_CONTINUE: walk->continued |= control; return 0;
    case NODE_RETURN:
        grow(walk, &walk->function->returns_vary, visit_kids(walk, node, 0, control) | control);
        walk->returned |= control;
        return 0;
    case NODE_COMPOUND:
    case NODE_CLOSURE:
    case NODE_STATEMENTS:
    case NODE_VARIABLE:
    case NODE_DEREFERENCE:
    case NODE_SUBSCRIPT:
    case NODE_MEMBER:
    case NODE_SWIZZLE:
    case NODE_ADDRESS:
    case NODE_UNARY:
    case NODE_BLOCK:
    case NODE_DECLARATION:
    case NODE_CASE:
    case NODE_LABEL: return visit_kids(walk, node, 0, control);
    }
    return VARIES_WITH_ANYTHING;
}

/* An lvalue's result is what its address varies with. */
static uint64_t visit(struct walk *walk, struct node *node, uint64_t control) {
    control |= walk->broke | walk->continued | walk->returned;
    node->control = control;
    node->varies = visit_kind(walk, node, control);
    for (struct site *site = node->preconditions; site; site = site->next)
        site->facts.varies |= (word)(node->varies | control);
    if (node->operation) node->operation->facts.varies |= (word)(node->varies | control);
    if (!node->site) return node->varies;
    uint64_t own = node->varies;
    if (node->site->facts.kind == SITE_IMAGE) {
        own = node->kids[0]->varies | node->kids[1]->varies;
        if (node->kids[1]->type->kind == TYPE_SAMPLER) own |= node->kids[2]->varies;
    }
    if (node->site->facts.kind == SITE_BARRIER) {
        own = 0;
        for (int i = 0; i < agreed_arguments(node); i++) own |= node->kids[i]->varies;
    }
    if (node->site->facts.is_swap) own |= VARIES_WITH_DATA;
    node->site->facts.varies |= (word)(own | control | (node->site->facts.looks_up ? VARIES_WITH_ANYTHING : 0));
    return node->varies;
}

void trace_dependences(struct kernel *kernel) {
    EACH (struct variable, parameter, kernel->entry->parameters)
        parameter->varies = VARIES_WITH_ARGUMENT(parameter->parameter);
    for (bool grew = true; grew;) {
        grew = false;
        for (unsigned callers_first = kernel->functions->len; callers_first--;) {
            struct walk walk = {.kernel = kernel, .function = kernel->functions->pdata[callers_first]};
            visit(&walk, walk.function->body, walk.function->entry_varies);
            grew |= walk.grew;
        }
    }
}
