#include "rewriter/explain/walk.h"

#include "rewriter/analyse/call_paths.h"

#include <string.h>

enum { MOST_ARRIVALS = 256 };

struct storage *walk_storage(struct walk *walk, const struct variable *variable) {
    struct storage *storage = g_hash_table_lookup(walk->storages, variable);
    if (storage) return storage;
    storage = storage_new(variable, variable->type->size);
    g_hash_table_insert(walk->storages, (void *)variable, storage);
    if (!variable->function && variable->type->space == AS_CONSTANT && variable->token >= 0)
        storage_initialise(storage);
    return storage;
}

static bool leads_to(const struct site *site, const struct node *node, GHashTable *known) {
    void *answer = NULL;
    if (g_hash_table_lookup_extended(known, node, NULL, &answer)) return answer != NULL;
    bool leads = node == site->node || (node->kind == NODE_CALL && leads_to(site, node->callee->body, known));
    for (int i = 0; !leads && i < node->count; i++) leads = leads_to(site, node->kids[i], known);
    g_hash_table_insert(known, (void *)node, GINT_TO_POINTER(leads));
    return leads;
}

bool walk_leads_to_site(const struct walk *walk, const struct node *node) {
    return leads_to(walk->question.site, node, walk->leads);
}

static bool is_on_path(const struct walk *walk) {
    for (const struct frame *frame = walk->frame; frame->outer; frame = frame->outer) {
        const struct call *call = call_on_path(frame->call.node->callee, walk->question.path);
        if (call && call->node != frame->call.node) return false;
    }
    return true;
}

enum fit { FIT_NO, FIT_PERHAPS, FIT_YES };

static enum fit fit_of_number(const struct term *term, int64_t wanted) {
    if (!term->number.is_known || is_real(term->type)) return FIT_PERHAPS;
    return term->number.integer == wanted ? FIT_YES : FIT_NO;
}

/* The device may have rounded otherwise, so a real that differs rules nothing out. */
static enum fit fit_of_operand(const struct term *operand, int64_t bits) {
    if (!is_real(operand->type) || !operand->number.is_known) return fit_of_number(operand, bits);
    float single = (float)operand->number.real;
    uint32_t single_bits = 0;
    memcpy(&single_bits, &single, sizeof single);
    return operand->number.integer == bits || single_bits == bits ? FIT_YES : FIT_PERHAPS;
}

static enum fit fit_of_operands(const struct question *question, const struct term *result) {
    enum node_kind kind = question->site->node->kind;
    if (result->spot.node != question->site->node || !result->a || kind == NODE_UPDATE || kind == NODE_UNARY)
        return FIT_PERHAPS;
    enum fit fit = MIN(fit_of_operand(result->a, question->offset),
                       result->b ? fit_of_operand(result->b, question->row) : FIT_YES);
    return kind == NODE_BINARY ? fit : MAX(fit, FIT_PERHAPS);
}

static enum fit fit_of(const struct question *question, struct term *root) {
    const struct site_facts *site = &question->site->facts;
    if (!root) return FIT_PERHAPS;
    if (site->kind == SITE_IMAGE)
        return MIN(fit_of_number(term_lane(root, 0), question->offset),
                   root->type->kind == TYPE_VECTOR ? fit_of_number(term_lane(root, 1), question->row) : FIT_YES);
    if (question->site->node->operation == question->site) return fit_of_operands(question, root);
    if (!site_is_access(site)) return fit_of_number(root, question->offset);
    if (!root->object || !root->object->variable) return FIT_PERHAPS;
    if (question->object >= 0 && root->object->variable->object != question->object) return FIT_NO;
    if (!question->size || !root->number.is_known) return fit_of_number(root, question->offset);
    int64_t offset = root->number.integer;
    return offset < question->offset + question->size && offset > question->offset - site->size ? FIT_YES : FIT_NO;
}

void walk_arrive(struct walk *walk, const struct site *site, struct arrival arrival) {
    if (site != walk->question.site || walk->has_stopped || !is_on_path(walk)) return;
    enum fit fit = fit_of(&walk->question, arrival.root);
    arrival.frame = walk->frame;
    arrival.guards = walk->guards;
    arrival.round = walk->round;
    if (fit == FIT_YES) g_array_set_size(walk->arrivals, 0);
    if (fit != FIT_NO) g_array_append_val(walk->arrivals, arrival);
    if (fit == FIT_PERHAPS && arrival.root) walk->wanted |= term_lane(arrival.root, 0)->wants;
    walk->is_exact = fit == FIT_YES;
    walk->is_hurried |= walk->arrivals->len >= MOST_ARRIVALS;
    walk->has_stopped = walk->is_exact;
}

/* The bytes of a buffer that the kernel writes are no longer those that it read. */
static struct term *pointer_argument(struct walk *walk, const struct variable *parameter, const json_t *arg) {
    struct storage *buffer = walk_storage(walk, parameter->target);
    buffer->size = json_object_get(arg, "size") ? json_integer_value(json_object_get(arg, "size")) : -1;
    buffer->argument = parameter->parameter;
    if (json_is_true(json_object_get(arg, "is_readable")) && !parameter->target->facts.written)
        buffer->contents = walk->contents;
    return storage_address(buffer, json_integer_value(json_object_get(arg, "start")));
}

static void set_argument(struct walk *walk, const struct variable *parameter, const json_t *arg) {
    struct storage *own = walk_storage(walk, parameter);
    struct term *address = storage_address(own, 0);
    const char *bytes = json_string_value(json_object_get(arg, "bytes"));
    if (parameter->type->kind == TYPE_POINTER) {
        if (parameter->target)
            storage_store(address,
                          term_convert(parameter->type, (struct spot){0}, pointer_argument(walk, parameter, arg)));
        return;
    }
    if (!bytes || (int64_t)strlen(bytes) < 2 * parameter->type->size) return;
    own->bytes = bytes;
    if (parameter->type->kind == TYPE_RECORD) return;
    struct spot nowhere = {NULL, walk->function};
    walk_assign(walk, address, storage_load(address, parameter->type, nowhere), nowhere, parameter);
}

struct walk *walk_run(const struct kernel *kernel, const json_t *launch, struct contents *contents,
                      struct question question) {
    struct walk *walk = terms_allocate(sizeof *walk);
    *walk = (struct walk){kernel,
                          launch,
                          question,
                          contents,
                          .storages = g_hash_table_new(NULL, NULL),
                          .queries = g_hash_table_new(NULL, NULL),
                          .tested = g_hash_table_new(NULL, NULL),
                          .leads = g_hash_table_new(NULL, NULL),
                          .function = kernel->entry,
                          .frame = terms_allocate(sizeof(struct frame)),
                          .arrivals = g_array_new(false, false, sizeof(struct arrival))};
    EACH (struct variable, parameter, kernel->entry->parameters)
        set_argument(walk, parameter, json_array_get(json_object_get(launch, "args"), (size_t)parameter->parameter));
    walk_statement(walk, kernel->entry->body);
    if (walk->has_stopped && !walk->is_exact) g_array_set_size(walk->arrivals, 0);
    return walk;
}
