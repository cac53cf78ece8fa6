#include "rewriter/explain/explain.h"

#include "rewriter/explain/blame.h"

#include <string.h>

struct explainer {
    const struct kernel *kernel;
    const json_t *launch;
    struct contents contents;
    uint32_t wanted;
};

static int64_t number_in(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static bool are_same_calls(const struct frame *a, const struct frame *b) {
    while (a && b && a->call.node == b->call.node) a = a->outer, b = b->outer;
    return !a && !b;
}

/* Of several arrivals that may be the one, only what they have in common is known. The address that the twin saw may
 * then give some of the rest. */
static const struct arrival *settle(struct walk *walk) {
    const GArray *all = walk->arrivals;
    if (!all->len) return NULL;
    const struct arrival *last = &g_array_index(all, struct arrival, all->len - 1);
    for (unsigned i = 0; i < all->len; i++)
        if (!are_same_calls(g_array_index(all, struct arrival, i).frame, last->frame)) return NULL;
    if (all->len > 1) term_forget_rounds(last->root);
    for (const struct guard *guard = last->guards; guard && all->len > 1; guard = guard->outer)
        term_forget_rounds(guard->condition);
    const struct question *question = &walk->question;
    const struct site_facts *site = &question->site->facts;
    if (last->root && last->root->object && site_is_access(site) && (!question->size || question->size == site->size))
        term_solve(last->root, question->offset);
    return last;
}

static struct side follow(struct explainer *explainer, const json_t *asked) {
    const GPtrArray *sites = explainer->kernel->sites;
    if (!asked || (uint64_t)number_in(asked, "site") >= sites->len) return (struct side){0};
    struct question question = {sites->pdata[number_in(asked, "site")], number_in(asked, "path"),
                                .object = number_in(asked, "object"),   .offset = number_in(asked, "offset"),
                                .size = number_in(asked, "size"),       .row = number_in(asked, "row")};
    const json_t *id = json_object_get(asked, "id");
    for (size_t i = 0; i < 3; i++) question.id[i] = json_integer_value(json_array_get(id, i));
    struct walk *walk =
        id ? walk_run(explainer->kernel, explainer->launch, &explainer->contents, question)
           : g_memdup2(&(struct walk){explainer->kernel, .question = question, .is_exact = true}, sizeof *walk);
    if (!walk->is_exact) explainer->wanted |= walk->wanted;
    return (struct side){walk, id ? settle(walk) : NULL};
}

static bool has_address(struct side side) {
    const struct term *root = side.arrival ? side.arrival->root : NULL;
    if (!root || !root->number.is_known) return false;
    const struct site_facts *site = &side.walk->question.site->facts;
    return site->kind == SITE_VALUE ? site->check == KIND_ARRAY_BOUNDS : root->object && root->object->variable;
}

static json_t *blame_for(const char *fault, struct side side, struct side other) {
    bool is_overrun = !strcmp(fault, "overrun");
    json_t *blame = has_address(side) ? blame_wrap(side, is_overrun) : NULL;
    if (!blame && has_address(other)) blame = blame_wrap(other, false);
    if (!blame && has_address(side) && is_overrun) blame = blame_overrun(side);
    if (!blame && has_address(side) && has_address(other) && !strcmp(fault, "race"))
        blame = blame_collision(side, other);
    return blame;
}

static int by_number(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

/* The variables that vary, and go straight into the address. */
static void list_variables(struct term *term, unsigned visit, GArray *ids) {
    if (!term || !term->varies || term->visit == visit) return;
    term->visit = visit;
    int id = term->variable ? term->variable->id : -1 - 3 * term->op - term->lane;
    if ((term->variable && term->type->kind != TYPE_POINTER) || term->kind == TERM_QUERY) g_array_append_val(ids, id);
    else list_variables(term->a, visit, ids), list_variables(term->b, visit, ids);
}

static json_t *origin_of(struct side side) {
    if (!side.arrival || !has_address(side)) return NULL;
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(int));
    list_variables(side.arrival->root, term_new_visit(), ids);
    g_array_sort(ids, by_number);
    GString *text = g_string_new("");
    for (unsigned i = 0; i < ids->len; i++) g_string_append_printf(text, "%d ", g_array_index(ids, int, i));
    for (const struct frame *frame = side.arrival->frame; frame->outer; frame = frame->outer)
        g_string_append_printf(text, "in %d ", frame->call.node->id);
    return ids->len ? json_string(text->str) : NULL;
}

/* Why no barrier could be put between the two accesses as they stand; or NULL. */
static const char *barrier_obstacle(struct side side, struct side other) {
    if (!side.arrival || !other.arrival || !side.walk->is_exact || !other.walk->is_exact ||
        side.arrival->round != other.arrival->round || !are_same_calls(side.arrival->frame, other.arrival->frame))
        return NULL;
    const struct node *one = side.walk->question.site->node, *two = other.walk->question.site->node, *both = one;
    while (both && !node_within(two, both)) both = both->parent;
    if (both && both->kind == NODE_IF && !node_within(one, both->kids[0]) && !node_within(two, both->kids[0]))
        return "branches";
    return both && !is_statement(both) ? "statement" : NULL;
}

static void add_surroundings(json_t *story, const char *fault, struct side side, struct side other) {
    const struct kernel *kernel = side.walk->kernel;
    const struct question *question = &side.walk->question;
    const struct variable *object =
        (uint64_t)question->object < kernel->objects->len ? kernel->objects->pdata[question->object] : NULL;
    if (object && !strcmp(fault, "overrun")) json_object_set_new(story, "declaration", story_declaration(object));
    if (object && !strcmp(fault, "unwritten"))
        json_object_set_new(story, "stores", story_stores(kernel, object, question->site));
    if (barrier_obstacle(side, other))
        json_object_set_new(story, "joined_by", json_string(barrier_obstacle(side, other)));
}

static json_t *answer_question(struct explainer *explainer, const json_t *question) {
    struct side side = follow(explainer, json_object_get(question, "access"));
    struct side other = follow(explainer, json_object_get(question, "other"));
    const char *fault = json_string_value(json_object_get(question, "fault"));
    if (!side.walk || !fault) return json_object();
    json_t *answer =
        json_pack("{so so* so* so* sb}", "access", story_of(side), "other", other.walk ? story_of(other) : NULL,
                  "blame", blame_for(fault, side, other), "origin", origin_of(side), "is_exact",
                  side.walk->is_exact && (!other.walk || other.walk->is_exact));
    add_surroundings(json_object_get(answer, "access"), fault, side, other);
    storages_clear();
    terms_clear();
    return answer;
}

json_t *explain(const struct kernel *kernel, const json_t *request) {
    struct explainer explainer = {
        kernel, json_object_get(request, "launch"), {json_object_get(request, "chunks"), g_ptr_array_new()}, 0};
    json_t *answers = json_array(), *wants = json_array(), *question = NULL;
    size_t index = 0;
    json_array_foreach (json_object_get(request, "questions"), index, question)
        json_array_append_new(answers, answer_question(&explainer, question));
    for (unsigned i = 0; i < explainer.contents.missed->len; i++)
        if (explainer.wanted >> i & 1) json_array_append_new(wants, json_string(explainer.contents.missed->pdata[i]));
    return json_pack("{so so so}", "answers", answers, "files", story_files(), "wants", wants);
}
