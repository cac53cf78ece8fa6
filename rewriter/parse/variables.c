/* Gives each of the kernel's variables one struct, whichever unit or declaration names it. */
#include "rewriter/parse/builder.h"

#include <string.h>

/* Each work-item lists these for its look-ups. */
enum { MOST_GLOBALS_WITH_STRINGS = 64 };

static struct variable *new_variable(struct builder *builder, const char *name, const struct type *type, int token) {
    struct variable *variable = g_new(struct variable, 1);
    *variable = (struct variable){.id = ++*builder->ids,
                                  .name = name,
                                  .type = type,
                                  .token = token,
                                  .unit = builder->unit,
                                  .parameter = -1,
                                  .object = -1,
                                  .lookup = -1,
                                  .borrowed = -1};
    return variable;
}

struct variable *new_temporary(struct builder *builder, const struct node *value) {
    bool is_string = value->type->space == AS_CONSTANT && !value->count;
    struct type *type = g_memdup2(value->type, sizeof *type);
    type->space = is_string ? AS_CONSTANT : AS_PRIVATE;
    struct variable *variable =
        new_variable(builder, is_string ? "(string literal)" : "(temporary)", type, value->first);
    variable->function = builder->function;
    g_ptr_array_add(builder->function->variables, variable);
    return variable;
}

struct variable *new_this(struct builder *builder, CXCursor method) {
    struct type *object =
        g_memdup2(type_from(builder->unit, clang_getCursorType(clang_getCursorSemanticParent(method))), sizeof *object);
    object->space = AS_GENERIC;
    object->is_const = clang_CXXMethod_isConst(method);
    struct variable *self = new_variable(builder, "this", type_pointing_at(object), -1);
    self->spelling = self->name;
    self->function = builder->function;
    g_ptr_array_add(builder->function->variables, self);
    return self;
}

struct variable *name_string(struct builder *builder, const struct node *value) {
    struct token *first = unit_token(builder->unit, value->first), *last = unit_token(builder->unit, value->last);
    if (*first->text != '"' || builder->kernel->globals->len >= MOST_GLOBALS_WITH_STRINGS) return NULL;
    if (!first->replacement) {
        for (struct token *token = first; token <= last; token++) token->replacement = "";
        first->replacement = g_strdup_printf("clsan_string%d", ++*builder->ids);
        g_string_append_printf(builder->unit->named_strings, "__constant char %s[] = %.*s;\n", first->replacement,
                               (int)(last->text + last->length - first->text), first->text);
    }
    struct variable *variable = new_variable(builder, "(string literal)", value->type, -1);
    variable->spelling = first->replacement;
    variable->address_taken = true;
    g_ptr_array_add(builder->kernel->globals, variable);
    return variable;
}

struct search {
    const char *name;
    CXCursor found;
};

static enum CXChildVisitResult seek_definition(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    struct search *search = data;
    if (cursor.kind != CXCursor_VarDecl || clang_getCursorLinkage(cursor) != CXLinkage_External ||
        unit_string(clang_getCursorSpelling(cursor)) != search->name)
        return CXChildVisit_Continue;
    if (clang_isCursorDefinition(cursor) || !clang_Cursor_hasVarDeclExternalStorage(cursor)) search->found = cursor;
    return CXChildVisit_Continue;
}

/* `extern constant int table[];` does not say how large the table is. Moves `builder` to the unit that does. */
static CXCursor definition_of(struct builder *builder, CXCursor cursor) {
    CXCursor definition = clang_getCursorDefinition(cursor);
    if (!clang_Cursor_isNull(definition)) return definition;
    struct search search = {unit_string(clang_getCursorSpelling(cursor)), clang_getNullCursor()};
    if (clang_getCursorLinkage(cursor) != CXLinkage_External) return cursor;
    EACH (struct unit, unit, builder->kernel->units) {
        if (unit->parsed) clang_visitChildren(clang_getTranslationUnitCursor(unit->parsed), seek_definition, &search);
        if (clang_Cursor_isNull(search.found)) continue;
        builder->unit = unit;
        return search.found;
    }
    refuse_cursor(builder, cursor, g_strdup_printf("the undefined variable '%s'", search.name));
}

struct node *build_initialiser(struct builder *builder, struct variable *variable) {
    CXCursor cursor = clang_Cursor_getVarDeclInitializer(variable->cursor);
    if (clang_Cursor_isNull(cursor) || constructs_nothing(cursor)) return NULL;
    if (variable->type->is_reference)
        return variable->initialiser = bind_reference(builder, cursor, variable->type->element);
    struct builder inner = *builder;
    inner.is_static |= variable->type->space != AS_PRIVATE && variable->type->space != AS_NONE;
    return variable->initialiser = (variable->type->kind == TYPE_ARRAY ? build : build_value)(&inner, cursor);
}

static bool matters_to_pointers(struct unit *unit, const struct type *type) {
    return type->kind == TYPE_SAMPLER || type->kind == TYPE_BLOCK || type_holds_pointer(unit, type);
}

/* Whether it is a short table that is written in plain numbers and names, which proofs follow. */
static bool is_plain_table(const struct variable *variable) {
    const struct type *type = variable->type, *element = type_innermost(type);
    CXCursor list = clang_Cursor_getVarDeclInitializer(variable->cursor);
    if (type->kind != TYPE_ARRAY || element->kind != TYPE_INTEGER || list.kind != CXCursor_InitListExpr ||
        type->size > MOST_FOLLOWED_ELEMENTS * element->size)
        return false;
    int first, last;
    unit_extent(variable->unit, list, &first, &last);
    for (int at = first; at <= last; at++) {
        const struct token *token = unit_token(variable->unit, at);
        bool is_name = token->kind == TOKEN_IDENTIFIER && !token_is(unit_token(variable->unit, at + 1), "(");
        if (!is_name && !g_ascii_isdigit(*token->text) && !strchr("{},+-*<>|()", *token->text)) return false;
    }
    return true;
}

struct variable *variable_for(struct builder *builder, CXCursor cursor) {
    const char *name = unit_string(clang_getCursorSpelling(cursor));
    enum CXLinkageKind linkage = clang_getCursorLinkage(cursor);
    bool is_by_name =
        linkage == CXLinkage_External && clang_getCursorSemanticParent(cursor).kind == CXCursor_TranslationUnit;
    struct variable *variable = is_by_name ? g_hash_table_lookup(builder->variables, name) : NULL;
    if (variable) return variable;
    struct builder home = *builder;
    cursor = definition_of(&home, cursor);
    int token = unit_token_at(home.unit, clang_getCursorLocation(cursor));
    const void *key = is_by_name ? (const void *)name : cursor.data[0];
    variable = g_hash_table_lookup(builder->variables, key);
    if (variable) return variable;

    require_known_attributes(&home, cursor);
    variable = new_variable(&home, name, type_from(home.unit, clang_getCursorType(cursor)), token);
    variable->spelling = name;
    variable->cursor = cursor;
    g_hash_table_insert(builder->variables, (void *)key, variable);
    if (cursor.kind == CXCursor_ParmDecl) variable->type = type_decayed(variable->type);
    if (linkage == CXLinkage_NoLinkage) {
        variable->function = builder->function;
        g_ptr_array_add(builder->function->variables, variable);
        return variable;
    }
    g_ptr_array_add(builder->kernel->globals, variable);
    home.is_static = true;
    if (matters_to_pointers(home.unit, variable->type) || is_plain_table(variable)) build_initialiser(&home, variable);
    return variable;
}
