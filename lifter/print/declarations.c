#include "lifter/print/printer.h"

#include "lifter/ir/refuse.h"

#include <inttypes.h>
#include <string.h>

enum { WIDEST_COPY_ALIGNMENT = 16, LONGEST_NAME = 100 };

static const char *name_with(int number, const char *name) {
    static const char prefix[] = "_arg_"; /* DPC++'s, for what a lambda captures */
    if (name && g_str_has_prefix(name, prefix)) name += strlen(prefix);
    if (!name || !*name) return TEXT("v%d", number);
    char *text = TEXT("v%d_%.*s", number, LONGEST_NAME, name);
    for (char *at = text; *at; at++)
        if (!g_ascii_isalnum(*at)) *at = '_';
    return text;
}

const char *parameter_name(const struct parameter *parameter) {
    return name_with(parameter->index, (parameter->holder ? parameter->holder : parameter)->name);
}

static const char *declared_type(struct printer *printer, const char *before, const char *after) {
    char *key = g_strconcat(before, after, NULL);
    const char *name = g_hash_table_lookup(printer->types, key);
    if (name) return name;
    name = TEXT("t%u", g_hash_table_size(printer->types));
    g_hash_table_insert(printer->types, key, (void *)name);
    g_string_append_printf(printer->top, "typedef %s %s%s;\n", before, name, after);
    return name;
}

void declare_once(struct printer *printer, const char *prototype) {
    if (!strstr(printer->top->str, prototype)) g_string_append_printf(printer->top, "%s\n", prototype);
}

/* With the same layout, so that padding is padding. Pointers and events in it are only bytes. The rewriter takes for
 * data what every member of a union has. */
static const char *layout_type(struct printer *printer, const struct type *type) {
    if (type->kind == TYPE_POINTER || type->kind == TYPE_EVENT) return "ulong";
    if (type->kind == TYPE_BOOL) return "uchar";
    if (!type_is_aggregate(type)) return type_name(type);
    if (type->hides_padding)
        return declared_type(printer,
                             TEXT("union { uchar m[%" PRId64 "]; %s data; }", type->size,
                                  type->starts_with_data ? "uchar" : "struct {}"),
                             "");
    GString *text = g_string_new(type->is_packed ? "struct __attribute__((packed)) { " : "struct { ");
    if (type->kind == TYPE_ARRAY)
        g_string_append_printf(text, "%s m[%" PRId64 "]; ", layout_type(printer, type->element), type->count);
    for (int i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
        g_string_append_printf(text, "%s m%d; ", layout_type(printer, type->members[i]), i);
    return declared_type(printer, g_string_append_c(text, '}')->str, "");
}

const char *access_type(struct printer *printer, const struct type *type, int64_t alignment) {
    if (type->kind == TYPE_EVENT) return type_name(type);
    int64_t most = type_is_aggregate(type) ? MAX(type->alignment, alignment_at(WIDEST_COPY_ALIGNMENT, type->size))
                                           : type->alignment;
    return declared_type(printer, type_is_aggregate(type) ? layout_type(printer, type) : type_name(type),
                         TEXT(" __attribute__((may_alias, aligned(%" PRId64 ")))", MIN(alignment, most)));
}

static int by_offset(const void *left, const void *right) {
    const struct value *a = *(struct value *const *)left, *b = *(struct value *const *)right;
    return (a->number > b->number) - (a->number < b->number);
}

/* It has a member for each value that is read from it, and bytes between them. */
static const char *parameter_type(struct printer *printer, const struct parameter *parameter) {
    GString *members = g_string_new("");
    GPtrArray *all = parameter->members ? parameter->members : g_ptr_array_new();
    int64_t end = 0, size = parameter->type->size, alignment = alignment_at(parameter->alignment, size);
    bool is_packed = false;
    g_ptr_array_sort(all, by_offset);
    EACH (struct value, member, all) {
        int64_t offset = (int64_t)member->number;
        if (offset > end) g_string_append_printf(members, "uchar m%" PRId64 "[%" PRId64 "]; ", end, offset - end);
        g_string_append_printf(members, "%s m%" PRId64 "; ", type_name(member->type), offset);
        is_packed |= alignment_at(alignment, offset) < member->type->alignment;
        end = offset + member->type->size;
    }
    if (size > end) g_string_append_printf(members, "uchar m%" PRId64 "[%" PRId64 "]; ", end, size - end);
    return declared_type(printer,
                         TEXT("struct __attribute__((%saligned(%" PRId64 "))) { %s}", is_packed ? "packed, " : "",
                              alignment, members->str),
                         "");
}

const char *parameter_declaration(struct printer *printer, const struct parameter *parameter) {
    const char *type = parameter->has_bytes ? parameter_type(printer, parameter)
                       : parameter->target
                           ? TEXT("%s %s *", space_name(parameter->type->space), type_name(parameter->target))
                           : type_name(parameter->type);
    return TEXT("%s %s", type, parameter_name(parameter));
}

const struct type *element_of(const struct variable *variable) {
    const struct type *type = variable->type;
    while (type->kind == TYPE_ARRAY || (type->kind == TYPE_STRUCT && type->count == 1))
        type = type->kind == TYPE_ARRAY ? type->element : type->members[0];
    bool is_plain = type->kind != TYPE_STRUCT && type->kind != TYPE_POINTER && type->size && !variable->bytes &&
                    !variable->parameter && variable->size == variable->type->size &&
                    variable->alignment >= type->alignment;
    return is_plain ? type : type_integer(1);
}

static void declare_table(struct printer *printer, const struct variable *variable, const char *declaration) {
    g_string_append_printf(printer->top, "const %s = {", declaration);
    int64_t size = variable->size;
    while (size > 1 && !variable->bytes[size - 1]) size--;
    for (int64_t i = 0; i < MAX(size, 1); i++)
        g_string_append_printf(printer->top, "%s%u", i ? "," : "", variable->bytes[i]);
    g_string_append(printer->top, "};\n");
}

static void declare_in_kernel(struct printer *printer, const struct variable *variable, const char *declaration) {
    g_string_append_printf(printer->variables, "    %s;\n", declaration);
    g_ptr_array_add(printer->places, (void *)variable->place);
}

const char *variable_name(struct printer *printer, struct variable *variable) {
    bool is_new = !variable->number;
    if (is_new) variable->number = ++printer->names;
    const char *name = name_with(variable->number, variable->parameter ? variable->parameter->name : variable->name);
    if (!is_new) return name;
    if (variable->query) refuse("the SPIR-V takes the address of a BuiltIn's OpVariable, which clsan does not model");
    /* The twin would have another than the application's program and its other kernels. */
    if (variable->space == AS_GLOBAL && !variable->is_read_only)
        refuse("the SPIR-V has an OpVariable that outlives the launch, '%s', which clsan does not model",
               variable->name ? variable->name : "");
    const struct type *element = element_of(variable);
    const char *declaration =
        TEXT("%s %s %s[%" PRId64 "] __attribute__((aligned(%" PRId64 ")))", space_name(variable->space),
             type_name(element), name, MAX(variable->size / element->size, 1), variable->alignment);
    if (variable->parameter)
        declaration = TEXT("%s %s[1] = {%s}", parameter_type(printer, variable->parameter), name,
                           parameter_name(variable->parameter));
    if (variable->bytes) declare_table(printer, variable, declaration);
    else declare_in_kernel(printer, variable, declaration);
    return name;
}

const char *unset_name(struct printer *printer, struct value *value) {
    bool is_new = !value->name;
    if (is_new) value->name = ++printer->names;
    const char *name = name_with(value->name, value->variable->name);
    if (is_new) declare_in_kernel(printer, value->variable, TEXT("%s %s", type_name(value->type), name));
    return name;
}
