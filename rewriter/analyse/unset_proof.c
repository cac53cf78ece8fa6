/* Shows that private variables are set before they are read, in every launch. It runs the kernel with nothing known of
 * its arguments, and keeps the bytes that are surely set. Loops whose counts are constant are unrolled, since they are
 * what fills arrays. Any other loop is run once, which is enough, as a later round can only find more bytes set. */
#include "rewriter/analyse/unset_run.h"

static struct known address_of(struct run *run, struct node *lvalue);

static struct known element_of(struct run *run, struct node *subscript) {
    struct node *base = base_operand(subscript);
    struct known array = is_in_vector(subscript) ? address_of(run, base) : run_node(run, base);
    struct known index = run_node(run, index_operand(subscript));
    while (base->kind == NODE_CAST && !base->is_explicit) base = base->kids[0];
    const struct node *whole = is_in_vector(subscript) ? base : base->kind == NODE_ADDRESS ? base->kids[0] : NULL;
    /* An index that leaves its array is a finding of its own. */
    bool is_bounded = whole && (whole->type->kind == TYPE_ARRAY || is_in_vector(subscript)) &&
                      whole->type->size > subscript->type->size;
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
    if (type->kind == TYPE_POINTER)
        return known_moved(old, right, node->op == CXBinaryOperator_Add ? type->element->size : -type->element->size);
    bool wraps =
        node->op == CXBinaryOperator_Add || node->op == CXBinaryOperator_Sub || node->op == CXBinaryOperator_Mul;
    if (!wraps && (type->size < 4 || type->size != right_type->size || type->is_signed != right_type->is_signed))
        return known_nothing();
    return known_applied(node->op, type, old, right);
}

static struct known run_access(struct run *run, struct node *node) {
    struct known right = node->count > 1 ? run_node(run, node->kids[1]) : (struct known){.kind = KNOWN_NUMBER, .at = 1};
    struct known address = address_of(run, node->kids[0]);
    run_memory_access(run, node, address, true);
    run_memory_access(run, node, address, false);
    struct known *held = node->kids[0]->kind == NODE_VARIABLE ? known_value_of(run, node->kids[0]->variable) : NULL;
    if (!held) return known_nothing();
    struct known old = *held;
    if (node->kind != NODE_LOAD) *held = node->kind == NODE_ASSIGN ? right : updated(node, old, right);
    return node->is_postfix ? old : *held;
}

static struct known run_builtin(struct run *run, struct node *call) {
    const struct node *place = place_accessed(call);
    struct known address = known_nothing(), offset = {.kind = KNOWN_NUMBER};
    for (int i = 0; i < call->count; i++) {
        struct known argument = run_node(run, call->kids[i]);
        if (call->kids[i] == place) address = argument;
        if (i == call->builtin->offset) offset = argument;
    }
    address = known_moved(address, offset, call->builtin->stride);
    run_memory_access(run, call, address, true);
    run_memory_access(run, call, address, false);
    return known_nothing();
}

/* Whether its constraint begins with `=`. */
static bool is_only_written(const struct unit *unit, const struct node *operand) {
    int at = operand->first - 1;
    while (at > operand->parent->first && *unit_token(unit, at)->text != '"') at--;
    return unit_token(unit, at)->text[1] == '=';
}

/* All inputs are read before any output is written. */
static void run_assembly(struct run *run, struct node *node) {
    struct known *addresses = g_new0(struct known, node->count + 1);
    for (int i = 0; i < node->count; i++) {
        struct node *operand = node->kids[i];
        addresses[i] = address_of(run, operand);
        if (operand->is_lvalue && !is_only_written(run->frame->function->unit, operand))
            run_place(run, node, operand, addresses[i], true);
    }
    for (int i = 0; i < node->count; i++) {
        if (!node->kids[i]->is_lvalue) continue;
        run_place(run, node, node->kids[i], addresses[i], false);
        struct known *held = known_value_of(run, node->kids[i]->variable);
        if (held) *held = known_nothing();
    }
    g_free(addresses);
}

static void suspect_result(struct node *call) {
    struct function *function = call->callee;
    if (!type_has_marks(function->result)) return;
    const struct variable result = {
        .name = g_strconcat(function->declaration->name, "()", NULL),
        .type = function->result,
        .object = -1,
        .token = unit_token_at(function->unit, clang_getCursorLocation(function->declaration->cursor))};
    if (!function->no_result) function->no_result = g_memdup2(&result, sizeof result);
    add_suspect(call, function->no_result);
}

/* `call` is NULL for the kernel. */
static struct known run_function(struct run *run, struct node *call, const struct known *arguments) {
    const struct function *function = call ? call->callee : run->kernel->entry;
    struct frame frame = {.function = function}, *outer = run->frame;
    struct state *caller = run->now;
    run->frame = &frame;
    run->now = state_with(run, caller, function->variables->len, NULL);
    for (unsigned i = 0; arguments && i < function->parameters->len; i++)
        if (known_value_of(run, function->parameters->pdata[i]))
            *known_value_of(run, function->parameters->pdata[i]) = arguments[i];
    run_node(run, function->body);
    if (run->now) frame.result = known_nothing();
    if (run->now && call) suspect_result(call);
    state_join(run, &frame.returned, run->now);
    run->now = caller ? state_with(run, frame.returned, caller->value_count, caller->values) : NULL;
    run->frame = outer;
    g_free(frame.returned);
    g_free(caller);
    return frame.result;
}

static struct known run_call(struct run *run, struct node *call) {
    struct known *arguments = g_new0(struct known, call->callee->parameters->len + 1);
    for (int i = 0; i < call->count; i++) arguments[i] = run_node(run, call->kids[i]);
    struct known result = run_function(run, call, arguments);
    g_free(arguments);
    return result;
}

/* Goes on where the test holds, and returns the state in which it does not. */
struct state *run_test(struct run *run, struct node *test) {
    if (test->kind == NODE_BINARY && is_sequenced(test) && test->op != CXBinaryOperator_Comma) {
        struct state *fails = run_test(run, test->kids[0]), *holds = NULL;
        if (test->op == CXBinaryOperator_LOr) holds = state_taken(&run->now), run->now = state_taken(&fails);
        state_join(run, &fails, run_test(run, test->kids[1]));
        state_join(run, &run->now, holds);
        return fails;
    }
    struct known value = run_node(run, test);
    return known_is(value, true) ? NULL : known_is(value, false) ? state_taken(&run->now) : state_copy(run, run->now);
}

static struct known run_choice(struct run *run, struct node *node) {
    bool is_truth = node->kind == NODE_BINARY, is_short = node->kind == NODE_CONDITIONAL && node->count == 2;
    struct state *fails = run_test(run, is_truth ? node : node->kids[0]);
    struct known yes = is_truth   ? known_number(1, node->type)
                       : is_short ? known_nothing()
                                  : run_node(run, node->kids[1]);
    struct state *holds = state_taken(&run->now);
    run->now = fails;
    struct known no = is_truth ? known_number(0, node->type) : known_nothing();
    if (!is_truth && (is_short || node->count == 3)) no = run_node(run, node->kids[node->count - 1]);
    struct known value = !holds ? no : !run->now ? yes : known_either(yes, no);
    state_join(run, &run->now, holds);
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
    if (value.kind != KNOWN_NUMBER || node->op == CXUnaryOperator_Plus)
        return node->op == CXUnaryOperator_Plus ? value : known_nothing();
    uint64_t bits = (uint64_t)value.at;
    return known_number((int64_t)(node->op == CXUnaryOperator_LNot  ? !bits
                                  : node->op == CXUnaryOperator_Not ? ~bits
                                                                    : -bits),
                        node->type);
}

struct known run_node(struct run *run, struct node *node) {
    bool may_be_entered = node->kind == NODE_BLOCK || node->kind == NODE_CASE || node->kind == NODE_LABEL;
    if (++run->spent >= BUDGET) g_free(state_taken(&run->now));
    if (run->spent >= BUDGET || !(run->now || may_be_entered)) return known_nothing();
    if (node->is_constant) return node->is_drivers_own ? known_nothing() : known_number(node->value, node->type);
    switch (node->kind) {
    case NODE_LOAD:
    case NODE_ASSIGN:
    case NODE_UPDATE: return run_access(run, node);
    case NODE_ADDRESS: return address_of(run, node->kids[0]);
    case NODE_CAST: return known_converted(run_node(run, node->kids[0]), node->type);
    case NODE_UNARY: return run_unary(run, node);
    case NODE_BINARY:
        return is_sequenced(node) && node->op != CXBinaryOperator_Comma ? run_choice(run, node) : run_binary(run, node);
    case NODE_IF: return run_choice(run, node);
    case NODE_CALL: return run_call(run, node);
    case NODE_BUILTIN: return run_builtin(run, node);
    case NODE_ASM: run_assembly(run, node); break;
    case NODE_DEFINE: run_define(run, node); break;
    case NODE_LOOP: run_loop(run, node); break;
    case NODE_SWITCH: run_switch(run, node); break;
    case NODE_CASE: run_case(run, node); break;
    case NODE_LABEL:
    case NODE_GOTO: run_jump(run, node); break;
    case NODE_BREAK: state_join(run, &run->frame->broke, state_taken(&run->now)); break;
    case NODE_CONTINUE: state_join(run, &run->frame->continued, state_taken(&run->now)); break;
    case NODE_RETURN: run_return(run, node); break;
    default:
        if (node->kind == NODE_CONDITIONAL && is_sequenced(node)) return run_choice(run, node);
        for (int i = 0; i < node->count; i++) run_node(run, node->kids[i]);
    }
    return known_nothing();
}

/* A case inside another statement is entered in a way that the run does not know, and so is a block. */
static bool is_modelled(const struct node *node) {
    const struct node *holder = node->parent;
    while (node->kind == NODE_CASE &&
           (holder->kind == NODE_CASE || holder->kind == NODE_BLOCK || holder->kind == NODE_LABEL))
        holder = holder->parent;
    return node->kind == NODE_CASE ? holder->kind == NODE_SWITCH : node->kind != NODE_CLOSURE;
}

static bool ends_in_return(const struct node *body) {
    return body->count && body->kids[body->count - 1]->kind == NODE_RETURN;
}

/* An initialiser may read the variable itself, or be jumped over. */
static bool may_start_unset(const struct node *define, bool follows_goto) {
    if (!define->count || node_mentions(define->kids[0], define->variable)) return true;
    const struct node *block = define->parent->parent;
    if (!block->parent && !follows_goto) return false;
    for (int i = block->count - 1; block->kind == NODE_BLOCK && block->kids[i] != define->parent; i--)
        if (block->kids[i]->kind == NODE_CASE || block->kids[i]->kind == NODE_LABEL) return true;
    return false;
}

void find_suspects(struct kernel *kernel) {
    struct run run = {.kernel = kernel,
                      .first_bits = g_hash_table_new(NULL, NULL),
                      .positions = g_hash_table_new(NULL, NULL),
                      .births = g_hash_table_new(NULL, NULL)};
    size_t bits = 0;
    bool may_lack_return = false;
    const struct function *jumping = NULL; /* the last that has had a goto */
    EACH_NODE (node, kernel) {
        if (node->kind == NODE_GOTO) jumping = function;
        if (!is_modelled(node)) run_give_up(&run);
        may_lack_return |= node == function->body && function->result->kind != TYPE_VOID && !ends_in_return(node);
        if (node->kind != NODE_DEFINE || !may_start_unset(node, jumping == function) ||
            !is_private_variable(node->variable) ||
            (node->variable->unset.is_exempt && !node->variable->unset.must_be_proved))
            continue;
        g_hash_table_insert(run.first_bits, node->variable, GSIZE_TO_POINTER(bits + 1));
        bits += ((size_t)node->type->size + 63) / 64 * 64;
    }
    if (!bits && !may_lack_return) return;
    EACH (struct function, function, kernel->functions)
        for (unsigned i = 0; i < function->variables->len; i++)
            g_hash_table_insert(run.positions, function->variables->pdata[i], GSIZE_TO_POINTER(i + 1));
    run.words = bits / 64;
    run.now = state_new(&run, 0);
    run_function(&run, NULL, NULL);
    if (run.spent < BUDGET) return;
    EACH_NODE (node, kernel) {
        if (!place_read(node)) continue;
        EACH (struct variable, object, objects_at(kernel, place_read(node)))
            if (g_hash_table_contains(run.first_bits, object)) add_suspect(node, object);
    }
}
