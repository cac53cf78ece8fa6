#include "rewriter/answer.h"

#include "common/wire.h"
#include "rewriter/analyse/analyse.h"

enum { LONGEST_LAYOUT = 4096 };

static word add_string(json_t *strings, const char *text) {
    if (!text) return -1;
    json_array_append_new(strings, wire_from_text(text));
    return (word)json_array_size(strings) - 1;
}

static word file_index(json_t *files, const struct source_file *file) {
    static GHashTable *indices;
    if (!indices) indices = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(indices, file)) {
        g_hash_table_insert(indices, (void *)file, GSIZE_TO_POINTER(json_array_size(files)));
        json_array_append_new(
            files, json_pack("[o?o]", file->name ? wire_from_text(file->name) : NULL, wire_from_text(file->text)));
    }
    return (word)GPOINTER_TO_SIZE(g_hash_table_lookup(indices, file));
}

static struct site_facts describe_site(const struct kernel *kernel, const struct site *site, GArray *targets,
                                       json_t *files, json_t *strings) {
    struct site_facts facts = site->facts;
    facts.name = add_string(strings, site->name);
    facts.is_in_helper = site->function != kernel->entry;
    facts.first_target = targets->len;
    EACH_POINTEE (object, site->points_to) {
        word index = object->object;
        if (index >= 0 && index < kernel->traits.parameter_count + kernel->traits.shared_count)
            g_array_append_val(targets, index);
    }
    facts.target_count = targets->len - facts.first_target;

    const struct node *shown = site->node;
    if (!shown->is_lvalue && site_is_access(&facts)) shown = shown->parent;
    struct source_place place =
        site->place ? *site->place : source_place(site->function->unit->source, shown->first, shown->last);
    facts.file = file_index(files, place.file);
    facts.line = place.line;
    facts.column = place.column;
    facts.width = place.width;
    return facts;
}

static enum CXVisitorResult list_member(CXCursor field, CXClientData data) {
    GString *list = data;
    const char *name = unit_string(clang_getCursorSpelling(field));
    g_string_append_printf(list, "%s%s at %lld", list->len ? ", " : "",
                           g_ascii_isalpha(*name) || *name == '_' ? name : "(no name)",
                           clang_Cursor_getOffsetOfField(field) / 8);
    return CXVisit_Continue;
}

static const char *members_of(const struct type *type) {
    if (type->kind != TYPE_RECORD) return NULL;
    GString *list = g_string_new("");
    clang_Type_visitFields(type->clang, list_member, list);
    return g_string_free(list, false);
}

/* A struct with no tag has one in the twin, but users know it by its typedef. */
static const char *shown_name(const struct type *type) {
    if (!strstr(type->name, "clsan_tag")) return type->name;
    return unit_string(clang_getTypeSpelling(clang_getUnqualifiedType(clang_getCanonicalType(type->clang))));
}

static struct object_facts describe_object(const struct kernel *kernel, const struct variable *object,
                                           json_t *strings) {
    struct object_facts facts = object->facts;
    facts.name = add_string(strings, object->name);
    facts.type = facts.members = -1;
    if (object->object >= kernel->traits.parameter_count) return facts;
    const struct type *type = object->type->kind == TYPE_POINTER ? object->type->element : object->type;
    facts.type = add_string(strings, shown_name(type));
    facts.element_size = type->size;
    facts.members = add_string(strings, members_of(object->type));
    if (type->size <= LONGEST_LAYOUT && type->kind != TYPE_VOID)
        facts.layout = add_string(strings, type_layout(object->unit, type));
    if (kernel->unseen && object->type->kind == TYPE_POINTER) facts.read = true, facts.written |= !type->is_const;
    return facts;
}

static json_t *rows(GArray *array) { return wire_from_rows(array->data, array->len, g_array_get_element_size(array)); }

json_t *answer_for(struct kernel *kernel, json_t *files) {
    json_t *strings = json_array();
    GArray *sites = g_array_new(false, false, sizeof(struct site_facts)),
           *targets = g_array_new(false, false, sizeof(word)),
           *objects = g_array_new(false, false, sizeof(struct object_facts));
    EACH (struct site, site, kernel->sites) {
        struct site_facts facts = describe_site(kernel, site, targets, files, strings);
        g_array_append_val(sites, facts);
    }
    EACH (struct variable, object, kernel->objects) {
        struct object_facts facts = describe_object(kernel, object, strings);
        g_array_append_val(objects, facts);
    }
    kernel->traits.unseen = add_string(strings, kernel->unseen);
    kernel->traits.follow_obstacle = add_string(strings, kernel->follow_obstacle);
    kernel->traits.machine_obstacle = add_string(strings, kernel->machine_obstacle);
    return json_pack("{s:s,s:o,s:o,s:o,s:o,s:o,s:o}", "name", kernel->entry->declaration->name, "traits",
                     wire_from_rows(&kernel->traits, 1, sizeof kernel->traits), "sites", rows(sites), "targets",
                     rows(targets), "objects", rows(objects), "steps",
                     kernel->slice ? rows(kernel->slice) : json_array(), "strings", strings);
}
