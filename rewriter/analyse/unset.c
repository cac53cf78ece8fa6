/* Finds which origins each value and each variable may have. A variable has one answer for all of its life. */
#include "rewriter/analyse/unset.h"

#include "rewriter/analyse/builtins.h"
#include "rewriter/analyse/sites.h"

/* Past so many accesses with marks, a driver would take minutes over the twin. */
enum { MOST_MARKED_ACCESSES = 3000, LARGEST_MARKED_VARIABLE = 1 << 16 };

static const uint64_t PRIVATE_ORIGINS = ~(uint64_t)0 << CLSAN_SHARED_ORIGINS;

static bool holds_numbers(const struct type *type) {
    return type_has_marks(type_innermost(type)) || type_innermost(type)->kind == TYPE_RECORD;
}

static bool is_followed_lvalue(const struct node *lvalue) {
    const struct node *parent = lvalue->parent;
    return parent &&
           (is_access(parent) || parent->is_lvalue || parent->kind == NODE_ADDRESS ||
            parent->type->kind == TYPE_VOID) &&
           parent->kind != NODE_ASM;
}

/* A list's marks are set after its declaration, and a loop's head has no room for that. */
static bool cannot_be_started(const struct node *define) {
    return is_in_head(define) && define->count && define->kids[0]->kind == NODE_LIST;
}

static void sort_variables(struct kernel *kernel) {
    EACH (struct function, function, kernel->functions) {
        EACH (struct variable, variable, function->variables) {
            const struct type *type = variable->type;
            variable->unset.is_mapped =
                variable->address_taken || type->kind == TYPE_RECORD || type->kind == TYPE_ARRAY || !variable->spelling;
            variable->unset.is_exempt =
                is_private_variable(variable) && (!variable->spelling || !*variable->spelling || !holds_numbers(type) ||
                                                  type->size < 1 || type->size > LARGEST_MARKED_VARIABLE);
            variable->unset.must_be_proved =
                type_innermost(type)->is_gnu_vector && type->size <= LARGEST_MARKED_VARIABLE;
        }
    }
    EACH_NODE (node, kernel)
        if (is_in_vector(node) && lvalue_variable(node)) lvalue_variable(node)->unset.is_mapped = true;
    EACH_NODE (node, kernel) {
        if (node->kind == NODE_DEFINE && cannot_be_started(node)) node->variable->unset.is_exempt = true;
        if (node->kind == NODE_DEFINE && !node->count && is_private_variable(node->variable) &&
            node->type->size > LARGEST_MARKED_VARIABLE)
            kernel->follow_obstacle = "it is larger than the limit of 64 KiB";
        bool escapes = node->is_lvalue ? !is_followed_lvalue(node)
                                       : node->type->kind == TYPE_POINTER && node->parent->kind == NODE_ASM;
        if (!escapes) continue;
        EACH (struct variable, object, objects_at(kernel, node)) {
            if (!is_private_variable(object)) continue;
            object->unset.must_be_proved |= !object->unset.is_exempt && node->parent && node->parent->kind == NODE_ASM;
            object->unset.is_exempt = true;
        }
    }
    EACH (struct function, function, kernel->functions)
        EACH (struct variable, variable, function->variables) variable->unset.is_mapped |= variable->unset.is_exempt;
}

/* A suspect that marks could not follow is no origin. */
static void give_up_suspects(struct kernel *kernel, struct node *node) {
    for (unsigned i = node->unset.suspects ? node->unset.suspects->len : 0; i--;) {
        const struct variable *variable = node->unset.suspects->pdata[i];
        bool is_gnu_vector = node->type->is_gnu_vector || type_innermost(variable->type)->is_gnu_vector;
        if (!variable->unset.is_exempt && !is_gnu_vector) continue;
        kernel->follow_obstacle = g_strdup_printf(
            "'%s' %s", variable->name, is_gnu_vector ? "holds a GNU vector" : "is an operand of inline assembly");
        g_ptr_array_remove_index(node->unset.suspects, i);
    }
}

static void number_origins(struct kernel *kernel) {
    int loads = 0, variables = 0;
    EACH_NODE (node, kernel) {
        EACH_SUSPECT (variable, node)
            if (!variable->unset.own_origin)
                variable->unset.own_origin = (uint64_t)1
                                             << (CLSAN_SHARED_ORIGINS + variables++ % CLSAN_PRIVATE_ORIGINS);
        struct site *site = place_read(node) ? place_read(node)->site : NULL;
        if (site && site->reaches_shared && site->facts.needs_value && type_has_marks(node->type) &&
            !is_builtin(node, BUILTIN_ATOMIC))
            site->facts.origin = 1 + loads++ % CLSAN_SHARED_ORIGINS;
    }
}

static uint64_t origins_in(const struct kernel *kernel, struct node *place) {
    uint64_t origins = 0;
    EACH (struct variable, object, objects_at(kernel, place)) origins |= object->unset.origins;
    return origins;
}

static uint64_t origins_read(const struct kernel *kernel, const struct node *node) {
    struct node *place = place_read(node);
    if (!place) return 0;
    uint64_t origins = origins_in(kernel, place);
    if (place->site && place->site->facts.origin) origins |= (uint64_t)1 << (place->site->facts.origin - 1);
    EACH_SUSPECT (variable, node) origins |= variable->unset.own_origin;
    return origins;
}

static bool grow(uint64_t *set, uint64_t more) {
    bool grows = more & ~*set;
    *set |= more;
    return grows;
}

static bool can_keep(const struct variable *object) {
    return !object->unset.is_exempt &&
           (is_private_variable(object) || (object->object >= 0 && object->facts.space == AS_LOCAL));
}

static uint64_t origins_stored(const struct node *node) {
    return is_builtin(node, BUILTIN_VECTOR_STORE) ? node->kids[0]->unset.origins
           : is_builtin(node, BUILTIN_ATOMIC)     ? 0
                                                  : node->unset.origins;
}

/* The variable that a definition or a call gives the value to, or NULL. */
static struct variable *receiver_of(const struct node *value) {
    const struct node *parent = value->parent;
    for (int i = 0; parent->kind == NODE_CALL && i < parent->count; i++)
        if (parent->kids[i] == value) return parent->callee->parameters->pdata[i];
    return parent->kind == NODE_DEFINE ? parent->variable : NULL;
}

static enum flow flow_here(const struct function *function, const struct node *value, const char **use) {
    enum flow flow = flow_of(value, use);
    if (flow == FLOW_ON && value->parent->kind == NODE_LIST && value->parent->type->kind != TYPE_VECTOR)
        return offset_in_list(function->unit, value) < 0 ? FLOW_LOST : FLOW_ON;
    const struct variable *receiver = flow == FLOW_KEPT ? receiver_of(value) : NULL;
    if (!receiver || can_keep(receiver)) return flow;
    return receiver->spelling && !*receiver->spelling ? FLOW_DROPPED : FLOW_LOST;
}

static bool is_zero(const struct node *node) {
    while (node->kind == NODE_CAST && !node->is_constant) node = node->kids[0];
    return node->is_constant && !node->is_drivers_own && !node->value;
}

/* Returns whether anything grew that an earlier node may have read. */
static bool spread(struct kernel *kernel, struct function *function, struct node *node) {
    bool grew = false;
    if (node == function->body && function->no_result)
        function->returned_origins |= function->no_result->unset.own_origin;
    if (node->kind == NODE_CALL) node->unset.origins |= node->callee->returned_origins;
    if (type_has_marks(node->type) && !is_builtin(node, BUILTIN_ATOMIC))
        node->unset.origins |= origins_read(kernel, node);
    if (is_absorbing(node) && (is_zero(node->kids[0]) || is_zero(node->kids[1]))) node->unset.origins = 0;
    if (origins_stored(node) && place_written(node))
        EACH (struct variable, object, objects_at(kernel, place_written(node)))
            if (can_keep(object)) grew |= grow(&object->unset.origins, origins_stored(node));
    const char *use;
    uint64_t origins = node->unset.origins;
    enum flow flow = origins ? flow_here(function, node, &use) : FLOW_DROPPED;
    struct node *parent = node->parent;
    if (flow == FLOW_ON || (flow == FLOW_KEPT && is_access(parent)))
        (parent->kind == NODE_BLOCK ? parent->parent : parent)->unset.origins |= origins;
    if (flow != FLOW_KEPT) return grew;
    if (parent->kind == NODE_RETURN) return grow(&function->returned_origins, origins) || grew;
    struct variable *receiver = receiver_of(node);
    if (receiver) receiver->unset.is_handed |= parent->kind == NODE_CALL;
    return (receiver && grow(&receiver->unset.origins, origins)) || grew;
}

/* A list cannot be held, so what it loses is lost by its elements. */
static void add_use(struct kernel *kernel, struct function *function, struct node *value, const char *use,
                    bool is_lost) {
    if (value->kind == NODE_LIST || value->type->kind == TYPE_ARRAY) {
        for (int i = 0; i < value->count; i++)
            if (value->kids[i]->unset.origins && !value->kids[i]->unset.use)
                add_use(kernel, function, value->kids[i], use, is_lost);
        value->unset.origins = 0;
        return;
    }
    value->unset.is_lost = is_lost;
    value->unset.use =
        add_site(kernel, function, value,
                 (struct site){.facts = {.kind = SITE_USE, .origins = (word)value->unset.origins}, .name = use});
}

/* The origins that some use, or some store outside private memory, may meet. */
static uint64_t origins_that_matter(const struct kernel *kernel) {
    uint64_t origins = 0;
    EACH_NODE (node, kernel) {
        const char *use;
        if (node->unset.origins && flow_here(function, node, &use) >= FLOW_USED) origins |= node->unset.origins;
        if (is_builtin(node, BUILTIN_ATOMIC)) origins |= origins_read(kernel, node);
        struct node *place = origins_stored(node) ? place_written(node) : NULL;
        if (!place) continue;
        if (place->site && place->site->facts.looks_up) origins |= origins_stored(node);
        EACH (struct variable, object, objects_at(kernel, place))
            if (!is_private_variable(object) || object->unset.is_exempt) origins |= origins_stored(node);
    }
    return origins;
}

/* Returns how many accesses go through marks in memory. */
static int find_marked_accesses(struct kernel *kernel, uint64_t matter) {
    int count = 0;
    EACH_NODE (node, kernel) {
        struct node *place = place_accessed(node);
        if (!place || (place->is_lvalue && unmapped_variable(place))) continue;
        bool may_have_marks = false;
        EACH (struct variable, object, objects_at(kernel, place))
            may_have_marks |=
                is_private_variable(object) && (object->unset.origins || (object->unset.own_origin & matter));
        node->unset.reads_marks =
            (node->unset.origins || is_builtin(node, BUILTIN_ATOMIC)) && origins_read(kernel, node);
        node->unset.writes_marks = place_written(node) && (origins_stored(node) || may_have_marks);
        count += node->unset.reads_marks || node->unset.writes_marks;
    }
    return count;
}

static void add_marked_access(struct kernel *kernel, struct function *function, struct node *node) {
    struct node *place = place_accessed(node);
    bool had_site = place->site, had_sites = function->has_sites;
    if (node->kind == NODE_BUILTIN) insist_on_argument(kernel, function, place);
    else insist_on_site(kernel, function, node);
    if (!place->site) {
        node->unset.reads_marks = node->unset.writes_marks = false;
        return;
    }
    place->site->is_for_marks = !had_site;
    if (!had_site && place->is_lvalue && lvalue_variable(place)) function->has_sites = had_sites;
    if (node->unset.writes_marks) place->site->facts.origins |= (word)origins_stored(node);
    if (is_builtin(node, BUILTIN_ATOMIC)) place->site->facts.origins |= (word)origins_read(kernel, node);
}

static void add_origin(struct kernel *kernel, struct function *function, struct node *define,
                       struct variable *variable) {
    struct source_place place = source_place(function->unit->source, variable->token, variable->token);
    variable->unset.site = add_site(
        kernel, function, define,
        (struct site){.facts = {.kind = SITE_ORIGIN, .origin = 1 + __builtin_ctzll(variable->unset.own_origin)},
                      .name = variable->name,
                      .place = g_memdup2(&place, sizeof place)});
}

static void add_sites(struct kernel *kernel, uint64_t matter) {
    EACH_NODE (node, kernel) {
        const char *use;
        enum flow flow = node->unset.origins ? flow_here(function, node, &use) : FLOW_DROPPED;
        if (flow >= FLOW_USED) add_use(kernel, function, node, use, flow == FLOW_LOST);
        if (node->kind == NODE_DEFINE && (node->variable->unset.own_origin & matter))
            add_origin(kernel, function, node, node->variable);
        if (node == function->body && function->no_result && (function->no_result->unset.own_origin & matter))
            add_origin(kernel, function, node, function->no_result);
        if (node->unset.reads_marks || node->unset.writes_marks) add_marked_access(kernel, function, node);
        if (node->kind == NODE_CALL) kernel->traits.most_handed = MAX(kernel->traits.most_handed, node->count + 1);
        /* Any other read of local memory uses what it finds there. */
        struct site *site = node->site;
        if (site && site_is_access(&site->facts) && site->reaches_shared && site->facts.needs_value &&
            !site->facts.origin)
            site->facts.origins |= (word)origins_in(kernel, node);
    }
}

static const char *obstacle_of(const struct kernel *kernel, int marked_accesses) {
    EACH (struct function, function, kernel->functions)
        if (function->kind != FUNCTION_NAMED) return "the kernel calls a block";
    return marked_accesses > MOST_MARKED_ACCESSES ? "the kernel has too many accesses that they could pass through"
                                                  : NULL;
}

void follow_unset_values(struct kernel *kernel) {
    if (kernel->unseen) return;
    sort_variables(kernel);
    find_suspects(kernel);
    EACH_NODE (node, kernel) give_up_suspects(kernel, node);
    number_origins(kernel);
    for (bool grew = true; grew;) {
        grew = false;
        EACH_NODE (node, kernel) grew |= spread(kernel, function, node);
    }
    uint64_t matter = origins_that_matter(kernel);
    const char *obstacle = obstacle_of(kernel, find_marked_accesses(kernel, matter));
    kernel->traits.can_follow = !obstacle;
    if (obstacle && (matter & PRIVATE_ORIGINS)) kernel->follow_obstacle = obstacle;
    if (!obstacle) add_sites(kernel, matter);
    else
        EACH (struct site, site, kernel->sites) site->facts.origin = 0;
}

void trace_unset_dependences(struct kernel *kernel) {
    if (!kernel->traits.can_follow) return;
    EACH_NODE (node, kernel) {
        struct node *place = place_accessed(node);
        uint64_t varies = node->control | (place ? place->varies : 0);
        if (place && !place->is_lvalue && node->builtin->offset >= 0)
            varies |= node->kids[node->builtin->offset]->varies;
        if (function->no_result && function->no_result->unset.site)
            function->no_result->unset.site->facts.varies |= (word)node->control;
        bool matters = node->unset.origins || node->unset.writes_marks;
        for (unsigned i = 0; place && i < objects_at(kernel, place)->len; i++) {
            const struct variable *object = objects_at(kernel, place)->pdata[i];
            if (object->unset.site) object->unset.site->facts.varies |= (word)varies;
            matters |= has_marks(object);
        }
        if (!matters) continue;
        if (selector_of(node)) varies |= selector_of(node)->varies;
        if (is_absorbing(node) || is_exchange(node)) varies |= node->varies;
        kernel->traits.flow_varies |= (word)varies;
    }
}
