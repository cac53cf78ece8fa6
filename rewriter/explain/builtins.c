#include "rewriter/analyse/builtins.h"
#include "rewriter/explain/walk.h"

#include <math.h>
#include <string.h>

static int64_t size_in(const struct walk *walk, const char *key, int64_t dimension) {
    return json_integer_value(json_array_get(json_object_get(walk->launch, key), (size_t)dimension));
}

/* Where the driver chose the local size and the twin did not say, all about groups is unknown. */
static struct number answer_query(const struct walk *walk, enum query query, int64_t dimension) {
    int64_t id = walk->question.id[dimension], offset = size_in(walk, "offset", dimension);
    int64_t global = size_in(walk, "global_size", dimension), local = size_in(walk, "local_size", dimension);
    int64_t each = MAX(local, 1), group = (id - offset) / each;
    switch (query) {
    case QUERY_GLOBAL_ID: return (struct number){true, .integer = id};
    case QUERY_GLOBAL_SIZE: return (struct number){true, .integer = global};
    case QUERY_GLOBAL_OFFSET: return (struct number){true, .integer = offset};
    case QUERY_LOCAL_ID: return (struct number){local, .integer = (id - offset) % each};
    case QUERY_GROUP_ID: return (struct number){local, .integer = group};
    case QUERY_LOCAL_SIZE: return (struct number){local, .integer = MIN(local, global - group * local)};
    case QUERY_ENQUEUED_LOCAL_SIZE: return (struct number){local, .integer = local};
    case QUERY_GROUP_COUNT: return (struct number){local, .integer = (global + each - 1) / each};
    case QUERY_DIMENSIONS: break;
    }
    return (struct number){true, .integer = json_integer_value(json_object_get(walk->launch, "dimensions"))};
}

static struct term *query_term(struct walk *walk, const struct node *call, const struct term *argument) {
    enum query query = call->builtin->query;
    int64_t dimension = argument ? argument->number.integer : 0;
    if (argument && (!argument->number.is_known || dimension < 0 || dimension > 2)) return NULL;
    void *key = GSIZE_TO_POINTER(3 * (size_t)query + (size_t)dimension);
    if (g_hash_table_contains(walk->queries, key)) return g_hash_table_lookup(walk->queries, key);
    unsigned varies = (query == QUERY_GLOBAL_ID || query == QUERY_LOCAL_ID ? WITH_LOCAL_ID : 0) |
                      (query == QUERY_GLOBAL_ID || query == QUERY_GROUP_ID ? WITH_GROUP_ID : 0);
    struct term *term =
        term_new((struct term){TERM_QUERY, (int)query, (int)dimension, varies << dimension, .type = call->type,
                               .spot = spot_of(walk, call), .number = answer_query(walk, query, dimension)});
    g_hash_table_insert(walk->queries, key, term);
    return term;
}

static struct term *on_real(double (*function)(double), struct spot spot, struct term *a) {
    if (a->type->kind == TYPE_VECTOR) {
        struct term *vector = term_lanes(a->type);
        for (int i = 0; i < a->type->count; i++) vector->lanes[i] = on_real(function, spot, term_lane(a, i));
        return vector;
    }
    if (!is_real(a->type)) return a;
    struct term *result =
        term_new((struct term){TERM_OPAQUE, .type = a->type, .spot = spot, .a = a, .number = a->number});
    result->number.real = a->type->size == sizeof(double) ? function(a->number.real) : (float)function(a->number.real);
    return result;
}

static struct term *real_function(const struct node *call, struct spot spot, struct term *a) {
    static const struct {
        const char *name, *rounding;
        double (*function)(double);
    } functions[] = {{"floor", "_rtn", floor}, {"ceil", "_rtp", ceil}, {"rint", "_rte", rint}, {"trunc", "_rtz", trunc},
                     {"round", NULL, round},   {"fabs", NULL, fabs},   {"sqrt", NULL, sqrt}};
    const struct type *to = call->type->kind == TYPE_VECTOR ? call->type->element : call->type;
    bool converts = g_str_has_prefix(call->name, "convert_");
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        if (!strcmp(call->name, functions[i].name)) return on_real(functions[i].function, spot, a);
        if (converts && !is_real(to) && functions[i].rounding && g_str_has_suffix(call->name, functions[i].rounding))
            a = on_real(functions[i].function, spot, a);
    }
    if (!converts) return NULL;
    struct term *converted = term_convert(call->type, spot, a);
    for (int i = 0; strstr(call->name, "_sat") && i < (to == call->type ? 1 : call->type->count); i++) {
        const struct term *from = term_lane(a, i), *result = term_lane(converted, i);
        if (!is_real(from->type) && from->number.integer != result->number.integer) return NULL;
    }
    return converted;
}

static struct term *pure_function(const struct node *call, struct spot spot, struct term **given) {
    const char *name = call->name + (g_str_has_prefix(call->name, "fm") && strcmp(call->name, "fma") != 0);
    const struct type *type = call->type;
    if (call->count == 1 && !strcmp(name, "abs")) {
        struct term *negated =
            term_operator(CXBinaryOperator_Sub, given[0]->type, spot, term_integer(&term_int, 0), given[0]);
        bool is_signed = term_lane(given[0], 0)->type->is_signed;
        return term_convert(
            type, spot, is_signed ? term_operator(OPERATOR_MAX, given[0]->type, spot, given[0], negated) : given[0]);
    }
    if (call->count == 1) return real_function(call, spot, given[0]);
    if (call->count == 2) {
        int op = !strcmp(name, "min") ? OPERATOR_MIN : !strcmp(name, "max") ? OPERATOR_MAX : 0;
        if (!strcmp(name, "mul24")) op = CXBinaryOperator_Mul;
        return op ? term_operator(op, type, spot, given[0], given[1]) : NULL;
    }
    if (call->count != 3) return NULL;
    if (!strcmp(name, "mad24") || !strcmp(name, "mad") || !strcmp(name, "fma"))
        return term_operator(CXBinaryOperator_Add, type, spot,
                             term_operator(CXBinaryOperator_Mul, type, spot, given[0], given[1]), given[2]);
    if (!strcmp(name, "clamp"))
        return term_operator(OPERATOR_MIN, type, spot, term_operator(OPERATOR_MAX, type, spot, given[0], given[1]),
                             given[2]);
    return !strcmp(name, "select") && given[2]->number.is_known ? given[term_is_true(given[2])] : NULL;
}

/* Of `&a[i]` or `a + i`. */
static const struct node *index_in(const struct node *pointer) {
    pointer = without_casts((struct node *)pointer);
    if (pointer->kind == NODE_ADDRESS) pointer = pointer->kids[0];
    bool is_sum = pointer->kind == NODE_BINARY && pointer->op == CXBinaryOperator_Add;
    return is_sum || pointer->kind == NODE_SUBSCRIPT ? index_operand(pointer) : NULL;
}

/* Undoes term_advance. */
static struct term *index_term(struct term *address) {
    if (!term_has(address, CXBinaryOperator_Add)) return NULL;
    struct term *index = address->b;
    while (is_computed(index) && index->kind != TERM_NAMED && !index->spot.node) index = index->a;
    return index;
}

static struct term *access_through(struct walk *walk, const struct node *call, struct term **given, int position) {
    const struct builtin *builtin = call->builtin;
    const struct node *pointer = call->kids[position];
    struct term *address = given[position];
    struct arrival arrival = {.index = index_in(pointer) ? index_term(address) : NULL};
    arrival.index_spot = spot_of(walk, index_in(pointer));
    if (builtin->offset >= 0) {
        address = term_advance(address, given[builtin->offset], builtin->stride);
        if (!call->kids[builtin->offset]->is_constant)
            arrival = (struct arrival){.index = given[builtin->offset],
                                       .index_spot = spot_of(walk, call->kids[builtin->offset])};
    }
    /* A copy's fault is at one of its elements, and no work-item's own. */
    arrival.root = builtin->kind == BUILTIN_COPY ? NULL : address;
    walk_arrive(walk, pointer->site, arrival);
    return address;
}

static struct term *touch_memory(struct walk *walk, const struct node *call, struct term **given) {
    const struct builtin *builtin = call->builtin;
    bool is_plain = !strstr(call->name, "half");
    struct term *loaded = NULL;
    for (int i = 0; i < call->count; i++) {
        if (call->kids[i]->type->kind != TYPE_POINTER) continue;
        struct term *address = access_through(walk, call, given, i);
        if (builtin->kind == BUILTIN_VECTOR_LOAD)
            loaded = is_plain ? storage_load(address, call->type, spot_of(walk, call)) : NULL;
        else if (!address->object) storage_store(address, given[0]);
        else if (builtin->kind != BUILTIN_COPY || !i) storage_forget(address->object);
    }
    return loaded;
}

static struct term *follow(struct walk *walk, const struct node *call, struct term **given) {
    switch (call->builtin->kind) {
    case BUILTIN_QUERY: return query_term(walk, call, given[0]);
    case BUILTIN_PURE: return pure_function(call, spot_of(walk, call), given);
    case BUILTIN_SAME_POINTER: return given[0];
    case BUILTIN_OBSERVER: return NULL;
    case BUILTIN_IMAGE_READ:
    case BUILTIN_IMAGE_WRITE: {
        int at = call->count > 2 && call->kids[1]->type->kind == TYPE_SAMPLER ? 2 : 1;
        walk_arrive(walk, call->site,
                    (struct arrival){given[at], given[at], .index_spot = spot_of(walk, call->kids[at])});
        return NULL;
    }
    case BUILTIN_VECTOR_LOAD:
    case BUILTIN_VECTOR_STORE:
    case BUILTIN_SECOND_RESULT:
    case BUILTIN_ATOMIC:
    case BUILTIN_COPY: return touch_memory(walk, call, given);
    default:
        storages_forget_shared();
        for (int i = 0; i < call->count; i++)
            if (given[i]->object) storage_forget(given[i]->object);
        return NULL;
    }
}

struct term *walk_builtin(struct walk *walk, const struct node *call) {
    struct term **given = terms_allocate(((size_t)call->count + 2) * sizeof(struct term *));
    for (int i = 0; i < call->count; i++) given[i] = walk_value(walk, call->kids[i]);
    if (call->site && call->site->facts.kind == SITE_BARRIER) walk_arrive(walk, call->site, (struct arrival){0});
    struct term *result = follow(walk, call, given);
    bool is_pure = call->builtin->kind == BUILTIN_PURE;
    return result ? result
                  : term_opaque(call->type, spot_of(walk, call), is_pure ? given[0] : NULL, is_pure ? given[1] : NULL);
}
