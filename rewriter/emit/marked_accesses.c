/* Fills in the templates of following.cl that read and write the marks of memory. */
#include "rewriter/emit/marks.h"

static const char *lanes_up_to(int count) {
    GString *text = g_string_new("0");
    for (int lane = 1; lane < count; lane++) g_string_append_printf(text, ", %d", lane);
    return text->str;
}

/* Whether it may be in something that has no marks of its own. */
static bool may_lack_marks(const struct site *site) {
    EACH_POINTEE (object, site->points_to)
        if (!has_marks(object) || !object->unset.is_mapped) return true;
    return site->reaches_shared || site->points_to.nameless || site->points_to.null;
}

/* `value` has the type of what is read or written. */
static void put_part(struct printer *printer, const char *template, const struct node *place, const struct node *value,
                     const struct hole *own) {
    const struct site *site = place->site;
    const struct type *type = value->type;
    bool has_parts = type_has_marks(type);
    int64_t count = has_parts ? part_count(type) : 1;
    /* In memory a built-in's value may be of another width, as a half is. */
    int64_t width = has_parts && place->is_lvalue ? part_width(type) : site->facts.size / count;
    if (!place->is_lvalue && site->type->kind == TYPE_VECTOR) width = site->type->element->size;
    int whole_count = lane_count(site->type) == 3 ? 4 : lane_count(site->type);
    bool has_swizzles = place->kind == NODE_SWIZZLE && place->is_lvalue && lane_count(type) > 1;
    bool may_be_own =
        site->facts.space == AS_PRIVATE || site->facts.space == AS_GENERIC || site->facts.space == AS_NONE;
    bool are_words = may_be_own && !has_swizzles && !site->facts.alignment && site->granule % 4 == 0 &&
                     (width == 4 || (width == 1 && count % 4 == 0));
    struct hole *of_site = site_holes(printer, site);
    put_template(printer, template,
                 HOLES(MORE(own), MORE(of_site), NUMBER("count", count), NUMBER("width", width),
                       NUMBER("parts_in_lane", count / lane_count(value->type)),
                       TEXT("Lanes", value->type->kind == TYPE_VECTOR ? marks_type(value->type) : "uchar"),
                       NUMBER("is_aggregate", has_parts && is_aggregate(type)), TEXT("Marks", marks_type(value->type)),
                       NUMBER("has_swizzles", has_swizzles), NUMBER("may_be_own", may_be_own),
                       NUMBER("may_be_shared", site->reaches_shared), NUMBER("may_lack_marks", may_lack_marks(site)),
                       NUMBER("words", are_words ? count * width / 4 : 0), TEXT("swizzles", swizzles_of(place)),
                       NUMBER("whole_count", whole_count), TEXT("whole_lanes", lanes_up_to(whole_count))));
    g_free(of_site);
}

void put_marks_read(struct printer *printer, const struct node *node) {
    if (!printer->kernel->is_following || !node->unset.reads_marks) return;
    const struct node *place = place_read(node);
    word origin = place->site->facts.origin;
    put_part(printer, "read_marks", place, node,
             HOLES(NUMBER("node", node->id), NUMBER("mark", origin ? CLSAN_MARK(origin - 1) : 0),
                   NUMBER("is_used", is_builtin(node, BUILTIN_ATOMIC))));
}

void put_marks_write(struct printer *printer, const struct node *node) {
    if (!printer->kernel->is_following || !node->unset.writes_marks) return;
    const struct node *value = is_builtin(node, BUILTIN_VECTOR_STORE) ? node->kids[0] : node;
    const char *own = g_strdup_printf("clsan_nm%d", node->id);
    if (is_access(node) && has_own_marks(node))
        put_template(
            printer, "set_marks",
            HOLES(TEXT("to", own),
                  TEXT("marks", changed_marks(node, node->unset.reads_marks ? own : filled(node->type, "0")))));
    bool has_marks = value->unset.origins && !is_builtin(node, BUILTIN_ATOMIC);
    put_part(printer, "write_marks", place_written(node), value,
             HOLES(NUMBER("has_marks", has_marks), TEXT("marks", has_marks ? marks_of(value) : "0")));
}
