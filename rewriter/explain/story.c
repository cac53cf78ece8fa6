#include "rewriter/explain/story.h"

#include "common/wire.h"
#include "rewriter/analyse/analyse.h"
#include "rewriter/analyse/call_paths.h"

#include <string.h>

enum { LONGEST_TEXT = 100, MOST_VALUES = 20, MOST_TESTS = 6, MOST_STORES = 4, MOST_CALLS = 16 };

static GPtrArray *files;

json_t *story_files(void) {
    json_t *all = json_array();
    for (unsigned i = 0; files && i < files->len; i++) {
        const struct source_file *file = files->pdata[i];
        json_array_append_new(
            all, json_pack("[o?o]", file->name ? wire_from_text(file->name) : NULL, wire_from_text(file->text)));
    }
    return all;
}

json_t *story_place(struct spot spot) {
    if (!spot.node || spot.node->last < spot.node->first) return NULL;
    struct source_place place = source_place(spot.function->unit->source, spot.node->first, spot.node->last);
    if (!files) files = g_ptr_array_new();
    unsigned index = files->len;
    if (!g_ptr_array_find(files, place.file, &index)) g_ptr_array_add(files, (void *)place.file);
    return json_pack("[iiii]", index, place.line, place.column, place.width);
}

static char *text_of(struct spot spot) {
    GString *text = g_string_new("");
    for (int at = spot.node->first; at <= spot.node->last; at++) {
        const struct token *token = unit_token(spot.function->unit, at);
        if (text->len > LONGEST_TEXT) return g_strconcat(text->str, " ...", NULL);
        if (text->len && (token->follows_space || token->starts_line)) g_string_append_c(text, ' ');
        g_string_append_len(text, token->text, token->length);
    }
    return text->str;
}

json_t *story_text(struct spot spot) { return spot.node ? wire_from_text(text_of(spot)) : NULL; }

json_t *story_name(const struct term *term) {
    while (term->kind == TERM_CONVERT) term = term->a;
    struct spot spot = term->spot;
    if (term->kind == TERM_NAMED && !term->variable) spot.node = spot.node->kids[0];
    if (!term->variable && !spot.node) return story_number(term);
    const char *name = term->variable ? term->variable->name : text_of(spot);
    int lane = term->kind == TERM_QUERY ? 0 : term->lane;
    if (lane)
        name = lane <= 4 ? g_strdup_printf("%s.%c", name, "xyzw"[lane - 1]) : g_strdup_printf("%s.s%x", name, lane - 1);
    return wire_from_text(name);
}

static char *number_text(const struct term *term) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    int64_t number = term->number.integer;
    if (term->kind == TERM_LANES) {
        GString *all = g_string_new("(");
        for (int i = 0; i < term->type->count; i++) {
            const char *lane = number_text(term->lanes[i]);
            g_string_append_printf(all, "%s%s", i ? ", " : "", lane ? lane : "?");
        }
        return g_strconcat(all->str, ")", NULL);
    }
    if (!term->number.is_known) return NULL;
    if (is_real(term->type)) return g_strdup(g_ascii_formatd(digits, sizeof digits, "%.9g", term->number.real));
    if (term->type->kind != TYPE_POINTER)
        return g_strdup_printf(term->type->is_signed ? "%" G_GINT64_FORMAT : "%" G_GUINT64_FORMAT, number);
    if (!term->object || !term->object->variable) return NULL;
    return g_strdup_printf("%s %c %" G_GUINT64_FORMAT " bytes", term->object->variable->name, number < 0 ? '-' : '+',
                           number < 0 ? -(uint64_t)number : (uint64_t)number);
}

json_t *story_number(const struct term *term) { return number_text(term) ? wire_from_text(number_text(term)) : NULL; }

void comparisons_in(struct term *condition, bool holds, bool is_decided, GArray *found) {
    struct term *core = term_core(condition);
    if (core->kind == TERM_CONSTANT) return;
    if (core->number.is_known) holds = term_is_true(core), is_decided = true;
    bool is_both = term_has(core, CXBinaryOperator_LAnd);
    if (is_both || term_has(core, CXBinaryOperator_LOr)) {
        comparisons_in(core->a, holds, is_decided && holds == is_both, found);
        comparisons_in(core->b, holds, is_decided && holds == is_both, found);
    } else if (term_has(core, CXBinaryOperator_EQ) && core->spot.node && core->spot.node->kind == NODE_UNARY) {
        comparisons_in(core->a, !holds, is_decided, found);
    } else {
        bool compares = core->kind == TERM_OPERATOR && is_comparison(core->op);
        g_array_append_vals(found, &(struct comparison){compares ? core : condition, holds, is_decided}, 1);
    }
}

/* Marks what varies in the term, and returns whether any of that had the mark `sought`. */
static bool mark_or_find(struct term *term, unsigned mark, unsigned sought) {
    if (!term || term->visit == mark || (!term->varies && term->kind != TERM_LANES)) return false;
    if (term->visit == sought) return true;
    term->visit = mark;
    for (int i = 0; term->kind == TERM_LANES && i < term->type->count; i++)
        if (mark_or_find(term->lanes[i], mark, sought)) return true;
    return term->kind != TERM_LOADED && (mark_or_find(term->a, mark, sought) || mark_or_find(term->b, mark, sought));
}

bool terms_share(struct term *a, struct term *b) {
    unsigned first = term_new_visit(), second = term_new_visit();
    mark_or_find(a, first, second);
    return mark_or_find(b, second, first);
}

static struct term *unconverted(struct term *term) {
    while (term->kind == TERM_CONVERT) term = term->a;
    return term;
}

/* A parameter that only hands a variable on under its own name adds nothing, nor does a pointer to an object's start.
 */
static bool is_worth_telling(const struct term *term) {
    if (term->kind == TERM_QUERY || term->kind == TERM_LOADED)
        return term->spot.node && term->type->kind != TYPE_POINTER;
    if (term->kind != TERM_NAMED) return false;
    if (term->type->kind == TYPE_POINTER) return term_core(term->a)->kind != TERM_CONSTANT;
    const struct term *from = unconverted(term->a);
    bool is_parameter = term->spot.node && term->spot.node->kind == NODE_CALL;
    return !(is_parameter && from->variable && from->variable->name == term->variable->name);
}

static void tell_value(json_t *values, const struct term *term) {
    struct spot spot = term->spot;
    if (term->kind == TERM_NAMED && spot.node && spot.node->kind == NODE_CALL)
        spot.node = spot.node->kids[term->variable->parameter];
    json_t *name = story_name(term), *place = term->kind == TERM_QUERY ? NULL : story_place(spot), *earlier = NULL;
    size_t i = 0;
    json_array_foreach (values, i, earlier) {
        const json_t *there = json_object_get(earlier, "place");
        bool is_on_line = json_equal(json_array_get(there, 0), json_array_get(place, 0)) &&
                          json_equal(json_array_get(there, 1), json_array_get(place, 1));
        if (json_equal(json_object_get(earlier, "name"), name) && (is_on_line || (!there && !place))) return;
    }
    json_t *value = json_pack("{so* so* so*}", "name", name, "value", story_number(term), "place", place);
    if (!spot.node) json_object_set_new(value, "argument", json_integer(term->variable->parameter));
    json_array_append_new(values, value);
}

/* Nearest first. A query or a load that is all of a variable's value shows in that variable's line. */
static void tell_values(json_t *values, struct term *root, size_t most) {
    unsigned visit = term_new_visit();
    g_autoptr(GQueue) queue = g_queue_new();
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    for (struct term *term = root; term && json_array_size(values) < most; term = g_queue_pop_head(queue)) {
        if (term->visit == visit) continue;
        term->visit = visit;
        bool is_told = is_worth_telling(term);
        const void *step =
            term->kind == TERM_NAMED && term->spot.node ? (const char *)term->spot.node + term->lane : NULL;
        if (is_told && (!step || term->spot.node->kind == NODE_CALL || g_hash_table_add(told, (void *)step)))
            tell_value(values, term);
        struct term *a = term->kind == TERM_NAMED ? unconverted(term->a) : term->a;
        if (term->kind == TERM_NAMED && (a->kind == TERM_QUERY || a->kind == TERM_LOADED)) a = a->a;
        void (*push)(GQueue *, void *) = is_told ? g_queue_push_tail : g_queue_push_head;
        if (term->b) push(queue, term->b);
        if (a) push(queue, a);
        for (int i = term->kind == TERM_LANES ? (int)term->type->count : 0; i--;) push(queue, term->lanes[i]);
    }
}

static json_t *tell_test(struct comparison test) {
    static const char *const signs[] = {"<", ">", "<=", ">=", "==", "!="};
    const struct term *term = test.term;
    json_t *told =
        json_pack("{so* sb so*}", "text", story_name(term), "holds", test.holds, "place", story_place(term->spot));
    if (term->kind != TERM_OPERATOR || !is_comparison(term->op)) return told;
    const char *a = number_text(term->a), *b = number_text(term->b);
    json_object_set_new(
        told, "operands",
        wire_from_text(g_strdup_printf("%s %s %s", a ? a : "?", signs[term->op - CXBinaryOperator_LT], b ? b : "?")));
    if (a && b && !strcmp(a, b)) json_object_set_new(told, "at_limit", json_true());
    return told;
}

/* Those that bear on the address or, where there is none, that differ between work-items. */
static void tell_tests(json_t *story, const struct arrival *arrival) {
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(struct comparison));
    for (const struct guard *guard = arrival->guards; guard; guard = guard->outer)
        comparisons_in(guard->condition, guard->holds, true, all);
    json_t *tests = json_array(), *values = json_object_get(story, "values");
    for (unsigned i = 0; i < all->len && json_array_size(tests) < MOST_TESTS; i++) {
        struct comparison test = g_array_index(all, struct comparison, i);
        bool matters =
            arrival->root ? terms_share(test.term, arrival->root) : test.term->varies & ~(unsigned)WITH_ROUND;
        if (!test.is_decided || !matters || !test.term->spot.node) continue;
        json_array_append_new(tests, tell_test(test));
        tell_values(values, test.term, MOST_VALUES);
    }
    json_object_set_new(story, "tests", tests);
}

static void tell_call(json_t *calls, struct spot call) {
    json_array_append_new(calls, json_pack("{so so*}", "function", wire_from_text(call.node->callee->declaration->name),
                                           "place", story_place(call)));
}

/* Without an arrival the twin's path gives them. */
static json_t *calls_of(struct side side) {
    json_t *calls = json_array();
    for (const struct frame *frame = side.arrival ? side.arrival->frame : NULL; frame && frame->outer;
         frame = frame->outer)
        tell_call(calls, frame->call);
    const struct question *question = &side.walk->question;
    for (const struct call *call = side.arrival ? NULL : call_on_path(question->site->function, question->path); call;
         call = call_on_path(call->caller, question->path))
        tell_call(calls, (struct spot){call->node, call->caller});
    return calls;
}

/* Where neither the twin nor the walk could tell: the calls of the site's function that the walk did not rule out. */
static json_t *possible_calls(const struct walk *walk) {
    json_t *calls = json_array();
    const struct function *function = walk->question.site->function;
    if (function->calls->len < 2 || call_on_path(function, walk->question.path)) return calls;
    EACH (struct call, call, function->calls) {
        bool is_possible = !walk->arrivals || !walk->arrivals->len;
        for (unsigned i = 0; !is_possible && i < walk->arrivals->len; i++)
            is_possible = g_array_index(walk->arrivals, struct arrival, i).frame->call.node == call->node;
        if (is_possible && json_array_size(calls) < MOST_CALLS)
            tell_call(calls, (struct spot){call->node, call->caller});
    }
    return calls;
}

json_t *story_of(struct side side) {
    json_t *story = json_pack("{so}", "calls", calls_of(side)), *values = json_array();
    const struct arrival *arrival = side.arrival;
    if (!arrival) json_object_set_new(story, "possible_calls", possible_calls(side.walk));
    if (!arrival) return story;
    json_object_set_new(story, "values", values);
    if (arrival->index && number_text(arrival->index))
        json_object_set_new(
            story, "index",
            json_pack("{so* so}", "name", story_text(arrival->index_spot), "value", story_number(arrival->index)));
    tell_values(values, arrival->index, MOST_VALUES);
    tell_values(values, arrival->root, MOST_VALUES);
    tell_tests(story, arrival);
    return story;
}

json_t *story_declaration(const struct variable *object) {
    if (!object->spelling || object->token < 0 || object->parameter >= 0) return NULL;
    struct node name = {.first = object->token, .last = object->token};
    return json_pack("{so*}", "place", story_place((struct spot){&name, &(struct function){.unit = object->unit}}));
}

json_t *story_stores(const struct kernel *kernel, const struct variable *object, const struct site *load) {
    json_t *stores = json_array();
    EACH (struct site, site, kernel->sites) {
        if (site == load || !site->facts.writes || !site_is_access(&site->facts) ||
            json_array_size(stores) == MOST_STORES)
            continue;
        EACH_POINTEE (target, site->points_to)
            if (target == object)
                json_array_append_new(
                    stores, json_pack("{so*}", "place", story_place((struct spot){site->node, site->function})));
    }
    return stores;
}
