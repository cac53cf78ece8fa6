#include "rewriter/slice/slice.h"

#include "rewriter/slice/slicer.h"

static bool is_plain_case(const struct node *node) {
    const struct node *holder = node->parent;
    while (holder->kind == NODE_CASE) holder = holder->parent;
    if (holder->kind == NODE_BLOCK) holder = holder->parent;
    return holder && holder->kind == NODE_SWITCH && type_is_integer(holder->kids[0]->type);
}

/* Compilers differ on which loop a jump in a statement expression leaves, if that is in a loop's head. */
static bool is_plain_jump(const struct node *jump) {
    const struct node *target = jump_target(jump);
    return target->parent == NULL || node_within(jump, target->kind == NODE_LOOP ? target->body : target->kids[1]);
}

/* The values in an initialiser are not evaluated in the order of the source, and one that is overridden not at all. */
static bool is_in_list(const struct node *node) {
    for (; node; node = node->parent)
        if (node->kind == NODE_LIST) return true;
    return false;
}

/* Whether steps can say what the node does. They cannot jump into other steps, nor hold what a block captures. */
static bool is_modelled(const struct node *node) {
    switch (node->kind) {
    case NODE_GOTO: return false;
    case NODE_CASE: return is_plain_case(node);
    case NODE_BREAK:
    case NODE_CONTINUE: return is_plain_jump(node);
    case NODE_CALL: return node->callee->kind != FUNCTION_LOCAL_BLOCK;
    case NODE_ASSIGN:
    case NODE_UPDATE: return !is_in_list(node);
    default: return true;
    }
}

static word lower_entry(struct slicer *slicer, struct function *entry) {
    word steps = 0;
    EACH (struct variable, parameter, entry->parameters) {
        const struct type *type = parameter->type->kind == TYPE_VECTOR ? parameter->type->element : parameter->type;
        for (int lane = 0; lane < lane_count(parameter->type) && (has_slot(parameter) || has_lane_slots(parameter));
             lane++) {
            word value = type->kind == TYPE_POINTER
                             ? emit(slicer, (struct step){.op = STEP_OBJECT, .value = parameter->parameter})
                             : emit_argument(slicer, type, parameter, lane * type->size);
            steps = emit_then(slicer, emit_set(slicer, slot_of(slicer, parameter) + lane, value), steps);
        }
    }
    EACH (struct variable, table, slicer->kernel->globals)
        if (has_elements(slicer, table))
            steps = emit_then(slicer, lower_array_start(slicer, table, table->initialiser), steps);
    return emit_then(slicer, steps, lowered_function(slicer, entry)->call);
}

/* A site that no step stands for must not be taken for one that never runs. */
static word with_unmodelled_sites(struct slicer *slicer, word root) {
    bool *has_step = g_new0(bool, slicer->kernel->sites->len);
    for (unsigned i = 0; i < slicer->steps->len; i++) {
        const struct step *step = &g_array_index(slicer->steps, struct step, i);
        if (step->op == STEP_ACCESS || step->op == STEP_REACH || step->op == STEP_INCREMENT ||
            step->op == STEP_BARRIER || step->op == STEP_PRECONDITION || step->op == STEP_UNMODELLED)
            has_step[step->value] = true;
    }
    EACH (struct site, site, slicer->kernel->sites)
        if (!has_step[site->index] && !site_is_settled(&site->facts))
            root = emit_then(slicer, emit(slicer, (struct step){.op = STEP_UNMODELLED, .value = site->index}), root);
    g_free(has_step);
    return root;
}

void slice_make(struct kernel *kernel) {
    kernel->traits.slice_root = -1;
    if (kernel->needs_drivers_word) return;
    EACH_NODE (node, kernel)
        if (!is_modelled(node)) return;
    struct slicer slicer = {.kernel = kernel,
                            .steps = g_array_new(false, true, sizeof(struct step)),
                            .functions = g_hash_table_new(NULL, NULL),
                            .tested = g_hash_table_new(NULL, NULL),
                            .arrays = g_hash_table_new(NULL, NULL)};
    g_array_set_size(slicer.steps, 1);
    find_arrays(&slicer);
    word root = slice_prune(&slicer, lower_entry(&slicer, kernel->entry));
    kernel->traits.slice_root = with_unmodelled_sites(&slicer, root);
    find_demanded_bits(&slicer);
    kernel->traits.slice_variables = slicer.slots;
    kernel->slice = slicer.steps;
}
