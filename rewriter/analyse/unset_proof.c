/* Shows that private variables are set before they are read, in every launch. It runs the kernel with nothing known of
 * its arguments, and keeps the bytes that are surely set. Loops whose counts are constant are unrolled, since they are what
 * fills arrays. Any other loop is run once, which is enough, as a later round can only find more bytes set. */
#include "rewriter/analyse/builtins.h"
#include "rewriter/analyse/unset.h"
#include "rewriter/analyse/unset_values.h"

#include <string.h>

enum { BUDGET = 4 << 20, MOST_IDLE_ROUNDS = 4, MOST_ROUNDS = 1 << 12 };

/* NULL stands for a place that nothing reaches. `values` has one for each variable of the running function. */
struct state {
    size_t value_count;
    struct known *values;
    uint64_t set[]; /* a bit for each byte of the variables that have no initialiser */
};

struct choice {
    struct state *entry;
    struct known value;
    bool has_match;
};

struct frame {
    const struct function *function;
    struct state *broke, *continued, *returned;
    struct known result;
    struct choice *choice;
    GHashTable *arriving, *passed; /* from labels' names to states */
};

struct run {
    struct kernel *kernel;
    GHashTable *first_bits, *positions; /* from variables to one more than that number */
    GHashTable *births;                 /* from variables to what had been spent when they were last defined */
    size_t words;
    struct state *now;
    struct frame *frame;
    long spent;
    long eldest; /* the earliest birth among the variables, not yet wholly set, that this round has touched */
};

static struct known run_node(struct run *run, struct node *node);

static void give_up(struct run *run) { run->spent = BUDGET; }

static struct state *state_new(struct run *run, size_t value_count) {
    size_t size = sizeof(struct state) + run->words * sizeof(uint64_t);
    struct state *state = g_malloc0(size + value_count * sizeof(struct known));
    run->spent += (long)((run->words + value_count) / 64);
    state->value_count = value_count;
    state->values = (struct known *)(state->set + run->words);
    return state;
}

/* With the bytes of `from`, and the values of `values`, or none if that is NULL. */
static struct state *state_of(struct run *run, const struct state *from, size_t value_count, const struct known *values) {
    if (!from) return NULL;
    struct state *state = state_new(run, value_count);
    memcpy(state->set, from->set, run->words * sizeof(uint64_t));
    if (values) memcpy(state->values, values, value_count * sizeof *values);
    return state;
}

static struct state *copy_of(struct run *run, const struct state *from) {
    return from ? state_of(run, from, from->value_count, from->values) : NULL;
}

static struct state *taken(struct state **from) { return g_steal_pointer(from); }

/* Consumes `more`. */
static void join(const struct run *run, struct state **to, struct state *more) {
    if (!*to) *to = taken(&more);
    if (!more) return;
    for (size_t i = 0; i < run->words; i++) (*to)->set[i] &= more->set[i];
    for (size_t i = 0; i < more->value_count; i++) (*to)->values[i] = known_either((*to)->values[i], more->values[i]);
    g_free(more);
}

static struct known *value_of(const struct run *run, const struct variable *variable) {
    size_t position = variable && !variable->address_taken ? GPOINTER_TO_SIZE(g_hash_table_lookup(run->positions, variable)) : 0;
    return position && run->now && variable->function == run->frame->function ? &run->now->values[position - 1] : NULL;
}

static bool is_set(const struct state *state, size_t bit) { return state->set[bit / 64] >> bit % 64 & 1; }

/* A variable's bits begin a word. */
static bool is_wholly_set(const struct state *state, size_t first, size_t size) {
    for (size_t bit = first; bit < first + size; bit += 64)
        if (~state->set[bit / 64] << (64 - MIN(first + size - bit, 64))) return false;
    return true;
}

static void suspect(struct node *reader, struct variable *variable) {
    if (!reader->unset.suspects) reader->unset.suspects = g_ptr_array_new();
    if (!g_ptr_array_find(reader->unset.suspects, variable, NULL)) g_ptr_array_add(reader->unset.suspects, variable);
}

/* `layout` has a letter for each byte from `at` on. Those that are padding, or outside the variable, are left alone. */
static void touch(struct run *run, struct node *reader, struct variable *variable, int64_t at, const char *layout, size_t size) {
    size_t first = GPOINTER_TO_SIZE(g_hash_table_lookup(run->first_bits, variable));
    run->spent += (long)(size / 16);
    if (first && run->now && !is_wholly_set(run->now, first - 1, (size_t)variable->type->size))
        run->eldest = MIN(run->eldest, (long)GPOINTER_TO_SIZE(g_hash_table_lookup(run->births, variable)));
    for (int64_t i = MAX(-at, 0); first && run->now && i < (int64_t)size && at + i < variable->type->size; i++) {
        size_t bit = first - 1 + (size_t)(at + i);
        if ((layout && layout[i] == '.') || is_set(run->now, bit)) continue;
        if (reader) {
            suspect(reader, variable);
            return;
        }
        run->now->set[bit / 64] |= (uint64_t)1 << bit % 64;
    }
}

static bool is_in_union(const struct node *place) {
    for (; place->count && (place->is_lvalue || place->type->kind == TYPE_POINTER); place = place->kids[0])
        if (place->is_in_union) return true;
    return false;
}

/* An access at an offset that is not known needs all the bytes that it may reach, and sets none. */
static void read_within(struct run *run, struct node *reader, const struct node *place, struct known address) {
    if (!g_hash_table_contains(run->first_bits, address.base)) return;
    g_autofree char *layout = is_in_union(place) ? NULL : type_layout(address.base->unit, address.base->type);
    int64_t at = CLAMP(address.at, 0, address.base->type->size), end = CLAMP(address.end, at, address.base->type->size);
    touch(run, reader, address.base, at, layout ? layout + at : NULL, (size_t)(end - at));
}

/* Which of its bytes an access to an lvalue takes; NULL for all. Moves `*lvalue` to the vector that it is part of. */
static char *layout_of(const struct run *run, const struct node **lvalue) {
    const struct type *type = (*lvalue)->type;
    if ((*lvalue)->kind != NODE_SWIZZLE)
        return type->kind == TYPE_RECORD || type->kind == TYPE_VECTOR ? type_layout(run->frame->function->unit, type) : NULL;
    uint32_t lanes = swizzle_lanes(*lvalue, lvalue);
    type = (*lvalue)->type;
    char *layout = g_strnfill((gsize)type->size, '.');
    for (int64_t i = 0; i < type->size; i++)
        if (lanes >> i / type->element->size & 1) layout[i] = '-';
    return layout;
}

static void access_memory(struct run *run, struct node *node, struct known address, bool reads) {
    const struct node *place = reads ? place_read(node) : place_written(node);
    if (!place || (reads && node->kind != NODE_BUILTIN && !type_has_marks(node->type))) return;
    if (address.kind == KNOWN_ADDRESS && g_hash_table_contains(run->first_bits, address.base)) {
        bool copies_all = !reads && place->type->kind == TYPE_RECORD;
        g_autofree char *layout = place->is_lvalue && !copies_all ? layout_of(run, &place) : NULL;
        touch(run, reads ? node : NULL, address.base, address.at, layout, (size_t)(place->is_lvalue ? place->type->size : node->builtin->size));
    }
    if (reads && address.kind == KNOWN_WITHIN) read_within(run, node, place, address);
    if (!reads || address.base) return;
    EACH (struct variable, object, objects_at(run->kernel, place))
        read_within(run, node, place, (struct known){KNOWN_WITHIN, object, 0, object->type->size});
}

static struct known address_of(struct run *run, struct node *lvalue);

static struct known element_of(struct run *run, struct node *subscript) {
    struct node *base = base_operand(subscript);
    struct known array = is_in_vector(subscript) ? address_of(run, base) : run_node(run, base);
    struct known index = run_node(run, index_operand(subscript));
    const struct node *whole = is_in_vector(subscript) ? base : base->kind == NODE_ADDRESS ? base->kids[0] : NULL;
    /* An index that leaves its array is a finding of its own. */
    bool is_bounded = whole && (whole->type->kind == TYPE_ARRAY || is_in_vector(subscript)) && whole->type->size > subscript->type->size;
    if (is_bounded && array.kind == KNOWN_WITHIN) return array;
    if (is_bounded && array.kind == KNOWN_ADDRESS && index.kind != KNOWN_NUMBER)
        return (struct known){KNOWN_WITHIN, array.base, array.at, array.at + whole->type->size};
    return known_moved(array, index, subscript->type->size);
}

/* For a swizzle, the vector's. */
static struct known address_of(struct run *run, struct node *lvalue) {
    struct known address;
    switch (lvalue->is_lvalue ? lvalue->kind : NODE_OPAQUE) {
    case NODE_VARIABLE: return (struct known){KNOWN_ADDRESS, lvalue->variable, 0, 0};
    case NODE_DEREFERENCE: return run_node(run, lvalue->kids[0]);
    case NODE_SUBSCRIPT: return element_of(run, lvalue);
    case NODE_SWIZZLE: return address_of(run, lvalue->kids[0]);
    case NODE_MEMBER:
        address = address_of(run, lvalue->kids[0]);
        address.at += address.kind == KNOWN_ADDRESS ? lvalue->value : 0;
        return address;
    default: run_node(run, lvalue); return known_nothing();
    }
}

static struct known updated(const struct node *node, struct known old, struct known right) {
    const struct type *type = node->type, *right_type = node->kids[node->count - 1]->type;
    if (type->kind == TYPE_POINTER) return known_moved(old, right, node->op == CXBinaryOperator_Add ? type->element->size : -type->element->size);
    bool wraps = node->op == CXBinaryOperator_Add || node->op == CXBinaryOperator_Sub || node->op == CXBinaryOperator_Mul;
    if (!wraps && (type->size < 4 || type->size != right_type->size || type->is_signed != right_type->is_signed)) return known_nothing();
    return known_applied(node->op, type, old, right);
}

static struct known run_access(struct run *run, struct node *node) {
    struct known right = node->count > 1 ? run_node(run, node->kids[1]) : (struct known){.kind = KNOWN_NUMBER, .at = 1};
    struct known address = address_of(run, node->kids[0]);
    access_memory(run, node, address, true);
    access_memory(run, node, address, false);
    struct known *held = node->kids[0]->kind == NODE_VARIABLE ? value_of(run, node->kids[0]->variable) : NULL;
    if (!held) return known_nothing();
    struct known old = *held;
    if (node->kind != NODE_LOAD) *held = node->kind == NODE_ASSIGN ? right : updated(node, old, right);
    return node->is_postfix ? old : *held;
}

static struct known run_builtin(struct run *run, struct node *call) {
    const struct node *place = place_read(call) ? place_read(call) : place_written(call);
    struct known address = known_nothing(), offset = {.kind = KNOWN_NUMBER};
    for (int i = 0; i < call->count; i++) {
        struct known argument = run_node(run, call->kids[i]);
        if (call->kids[i] == place) address = argument;
        if (i == call->builtin->offset) offset = argument;
    }
    address = known_moved(address, offset, call->builtin->stride);
    access_memory(run, call, address, true);
    access_memory(run, call, address, false);
    return known_nothing();
}

static struct known run_function(struct run *run, const struct function *function, const struct known *arguments) {
    struct frame frame = {.function = function}, *outer = run->frame;
    struct state *caller = run->now;
    run->frame = &frame;
    run->now = state_of(run, caller, function->variables->len, NULL);
    for (unsigned i = 0; arguments && i < function->parameters->len; i++)
        if (value_of(run, function->parameters->pdata[i])) *value_of(run, function->parameters->pdata[i]) = arguments[i];
    run_node(run, function->body);
    if (run->now) frame.result = known_nothing();
    join(run, &frame.returned, run->now);
    run->now = caller ? state_of(run, frame.returned, caller->value_count, caller->values) : NULL;
    run->frame = outer;
    g_free(frame.returned);
    g_free(caller);
    return frame.result;
}

static struct known run_call(struct run *run, struct node *call) {
    g_autofree struct known *arguments = g_new0(struct known, call->callee->parameters->len + 1);
    for (int i = 0; i < call->count; i++) arguments[i] = run_node(run, call->kids[i]);
    return run_function(run, call->callee, arguments);
}

/* Goes on where the test holds, and returns the state in which it does not. */
static struct state *run_test(struct run *run, struct node *test) {
    if (test->kind == NODE_BINARY && is_sequenced(test) && test->op != CXBinaryOperator_Comma) {
        struct state *fails = run_test(run, test->kids[0]), *holds = NULL;
        if (test->op == CXBinaryOperator_LOr) holds = taken(&run->now), run->now = taken(&fails);
        join(run, &fails, run_test(run, test->kids[1]));
        join(run, &run->now, holds);
        return fails;
    }
    struct known value = run_node(run, test);
    return known_is(value, true) ? NULL : known_is(value, false) ? taken(&run->now) : copy_of(run, run->now);
}

static struct known run_choice(struct run *run, struct node *node) {
    bool is_truth = node->kind == NODE_BINARY, is_short = node->kind == NODE_CONDITIONAL && node->count == 2;
    struct state *fails = run_test(run, is_truth ? node : node->kids[0]);
    struct known yes = is_truth ? known_number(1, node->type) : is_short ? known_nothing() : run_node(run, node->kids[1]);
    struct state *holds = taken(&run->now);
    run->now = fails;
    struct known no = is_truth ? known_number(0, node->type) : known_nothing();
    if (!is_truth && (is_short || node->count == 3)) no = run_node(run, node->kids[node->count - 1]);
    struct known value = !holds ? no : !run->now ? yes : known_either(yes, no);
    join(run, &run->now, holds);
    return value;
}

static struct known run_binary(struct run *run, struct node *node) {
    struct known a = run_node(run, node->kids[0]), b = run_node(run, node->kids[1]);
    if (node->op == CXBinaryOperator_Comma) return b;
    if (node->type->kind != TYPE_POINTER) return known_applied(node->op, node->kids[0]->type, a, b);
    int64_t stride = node->op == CXBinaryOperator_Sub ? -node->type->element->size : node->type->element->size;
    return base_operand(node) == node->kids[0] ? known_moved(a, b, stride) : known_moved(b, a, stride);
}

static struct known run_unary(struct run *run, struct node *node) {
    struct known value = run_node(run, node->kids[0]);
    if (value.kind != KNOWN_NUMBER || node->op == CXUnaryOperator_Plus) return node->op == CXUnaryOperator_Plus ? value : known_nothing();
    uint64_t bits = (uint64_t)value.at;
    return known_number((int64_t)(node->op == CXUnaryOperator_LNot ? !bits : node->op == CXUnaryOperator_Not ? ~bits : -bits), node->type);
}

static void forget_changed(struct run *run, const struct node *node) {
    for (int i = 0; i < node->count; i++) forget_changed(run, node->kids[i]);
    struct known *held = node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE ? value_of(run, node->kids[0]->variable) : NULL;
    if (held) *held = known_nothing();
}

/* A round is idle if it touches nothing, from before it, that is still to be set. Unrolling then gains nothing. */
static void run_loop(struct run *run, struct node *loop) {
    struct frame *frame = run->frame;
    if (loop->init) run_node(run, loop->init);
    struct state *outer_broke = taken(&frame->broke), *outer_continued = taken(&frame->continued);
    for (int round = 0, idle = 0; run->now; round++) {
        long outer_eldest = run->eldest, start = run->spent;
        run->eldest = LONG_MAX;
        bool is_last = frame->broke || idle >= MOST_IDLE_ROUNDS || round >= MOST_ROUNDS || run->spent > BUDGET / 2;
        for (int i = 0; is_last && i < loop->count; i++)
            if (loop->kids[i] != loop->init) forget_changed(run, loop->kids[i]);
        if (loop->test && !loop->tests_last) join(run, &frame->broke, run_test(run, loop->test));
        run_node(run, loop->body);
        join(run, &run->now, taken(&frame->continued));
        if (loop->step) run_node(run, loop->step);
        if (loop->tests_last) join(run, &frame->broke, run_test(run, loop->test));
        if (is_last) g_free(taken(&run->now));
        idle = run->eldest > start ? idle + 1 : 0;
        run->eldest = MIN(run->eldest, outer_eldest);
    }
    run->now = frame->broke;
    frame->broke = outer_broke;
    frame->continued = outer_continued;
}

static void run_switch(struct run *run, struct node *node) {
    struct frame *frame = run->frame;
    struct choice choice = {.value = run_node(run, node->kids[0])}, *outer_choice = frame->choice;
    struct state *outer_broke = taken(&frame->broke);
    choice.entry = taken(&run->now);
    frame->choice = &choice;
    run_node(run, node->kids[1]);
    if (!choice.has_match) join(run, &run->now, taken(&choice.entry));
    join(run, &run->now, frame->broke);
    g_free(choice.entry);
    frame->broke = outer_broke;
    frame->choice = outer_choice;
}

/* A default is taken to be reached unless a case before it has surely matched. */
static void run_case(struct run *run, struct node *node) {
    struct choice *choice = run->frame->choice;
    const struct node *label = node->kids[0];
    bool is_decided = node->count == 2 && choice->value.kind == KNOWN_NUMBER && label->is_constant && !label->is_drivers_own &&
                      label->value >= 0 && label->value <= INT32_MAX;
    bool matches = is_decided && label->value == choice->value.at;
    if (matches || (!is_decided && !(node->count == 1 && choice->has_match))) join(run, &run->now, copy_of(run, choice->entry));
    choice->has_match |= matches || node->count == 1;
    run_node(run, node->kids[node->count - 1]);
}

static char *label_of(const struct run *run, const struct node *node) {
    return token_text(unit_token(run->frame->function->unit, node->first + (node->kind == NODE_GOTO)));
}

/* A jump back must bring all the bytes that its label was passed with. */
static void run_jump(struct run *run, struct node *node) {
    struct frame *frame = run->frame;
    if (!frame->arriving) frame->arriving = g_hash_table_new(g_str_hash, g_str_equal), frame->passed = g_hash_table_new(g_str_hash, g_str_equal);
    char *label = label_of(run, node);
    struct state *arriving = g_hash_table_lookup(frame->arriving, label);
    if (node->kind == NODE_LABEL) {
        g_hash_table_remove(frame->arriving, label);
        join(run, &run->now, arriving);
        if (run->now) memset(run->now->values, 0, run->now->value_count * sizeof(struct known));
        g_hash_table_insert(frame->passed, label, copy_of(run, run->now));
        run_node(run, node->kids[0]);
        return;
    }
    const struct node *target = NULL;
    EACH (struct node, each, frame->function->nodes)
        if (each->kind == NODE_LABEL && !strcmp(label_of(run, each), label)) target = each;
    run->spent += frame->function->nodes->len / 16;
    const struct state *passed = g_hash_table_lookup(frame->passed, label);
    while (target && target->parent && !node_within(node, target) && target->parent->kind == NODE_BLOCK) {
        if (node_within(node, target->parent)) break;
        target = target->parent;
    }
    if (!target || !(node_within(node, target) || (target->parent->kind == NODE_BLOCK && node_within(node, target->parent)))) give_up(run);
    else if (target->first > node->first) {
        join(run, &arriving, taken(&run->now));
        g_hash_table_insert(frame->arriving, label, arriving);
    } else
        for (size_t i = 0; i < run->words; i++)
            if (!passed || (passed->set[i] & ~run->now->set[i])) give_up(run);
    g_free(taken(&run->now));
}

static void run_define(struct run *run, struct node *node) {
    struct known value = node->count ? run_node(run, node->kids[0]) : known_nothing();
    if (value_of(run, node->variable)) *value_of(run, node->variable) = value;
    size_t first = GPOINTER_TO_SIZE(g_hash_table_lookup(run->first_bits, node->variable));
    for (size_t bit = first - 1; first && run->now && bit < first - 1 + (size_t)node->type->size; bit++)
        run->now->set[bit / 64] &= ~((uint64_t)1 << bit % 64);
    if (!first) return;
    run->spent += node->type->size / 16;
    g_hash_table_insert(run->births, node->variable, GSIZE_TO_POINTER((size_t)run->spent));
}

static void run_return(struct run *run, struct node *node) {
    struct frame *frame = run->frame;
    struct known value = node->count ? run_node(run, node->kids[0]) : known_nothing();
    if (run->now) frame->result = frame->returned ? known_either(frame->result, value) : value;
    join(run, &frame->returned, taken(&run->now));
}

static struct known run_node(struct run *run, struct node *node) {
    bool may_be_entered = node->kind == NODE_BLOCK || node->kind == NODE_CASE || node->kind == NODE_LABEL;
    if (++run->spent >= BUDGET) g_free(taken(&run->now));
    if (run->spent >= BUDGET || !(run->now || may_be_entered)) return known_nothing();
    if (node->is_constant) return node->is_drivers_own ? known_nothing() : known_number(node->value, node->type);
    struct known value = known_nothing();
    switch (node->kind) {
    case NODE_LOAD:
    case NODE_ASSIGN:
    case NODE_UPDATE: return run_access(run, node);
    case NODE_ADDRESS: return address_of(run, node->kids[0]);
    case NODE_CAST: return known_converted(run_node(run, node->kids[0]), node->type);
    case NODE_UNARY: return run_unary(run, node);
    case NODE_BINARY: return is_sequenced(node) && node->op != CXBinaryOperator_Comma ? run_choice(run, node) : run_binary(run, node);
    case NODE_IF: return run_choice(run, node);
    case NODE_CALL: return run_call(run, node);
    case NODE_BUILTIN: return run_builtin(run, node);
    case NODE_DEFINE: run_define(run, node); break;
    case NODE_LOOP: run_loop(run, node); break;
    case NODE_SWITCH: run_switch(run, node); break;
    case NODE_CASE: run_case(run, node); break;
    case NODE_LABEL:
    case NODE_GOTO: run_jump(run, node); break;
    case NODE_BREAK: join(run, &run->frame->broke, taken(&run->now)); break;
    case NODE_CONTINUE: join(run, &run->frame->continued, taken(&run->now)); break;
    case NODE_RETURN: run_return(run, node); break;
    default:
        if (node->kind == NODE_CONDITIONAL && is_sequenced(node)) return run_choice(run, node);
        for (int i = 0; i < node->count; i++) run_node(run, node->kids[i]);
    }
    return value;
}

/* A case inside another statement is entered in a way that the run does not know, and so is a block. */
static bool is_modelled(const struct node *node) {
    const struct node *holder = node->parent;
    while (node->kind == NODE_CASE && (holder->kind == NODE_CASE || holder->kind == NODE_BLOCK || holder->kind == NODE_LABEL))
        holder = holder->parent;
    return node->kind == NODE_CASE ? holder->kind == NODE_SWITCH : node->kind != NODE_CLOSURE;
}

void find_suspects(struct kernel *kernel) {
    struct run run = {.kernel = kernel, .first_bits = g_hash_table_new(NULL, NULL), .positions = g_hash_table_new(NULL, NULL), .births = g_hash_table_new(NULL, NULL)};
    size_t bits = 0;
    EACH_NODE (node, kernel) {
        if (!is_modelled(node)) give_up(&run);
        if (node->kind != NODE_DEFINE || node->count || !is_private_variable(node->variable) || node->variable->unset.is_exempt) continue;
        g_hash_table_insert(run.first_bits, node->variable, GSIZE_TO_POINTER(bits + 1));
        bits += ((size_t)node->type->size + 63) / 64 * 64;
    }
    if (!bits) return;
    EACH (struct function, function, kernel->functions)
        for (unsigned i = 0; i < function->variables->len; i++)
            g_hash_table_insert(run.positions, function->variables->pdata[i], GSIZE_TO_POINTER(i + 1));
    run.words = bits / 64;
    run.now = state_new(&run, 0);
    run_function(&run, kernel->entry, NULL);
    if (run.spent < BUDGET) return;
    EACH_NODE (node, kernel) {
        if (!place_read(node)) continue;
        EACH (struct variable, object, objects_at(kernel, place_read(node)))
            if (g_hash_table_contains(run.first_bits, object)) suspect(node, object);
    }
}
