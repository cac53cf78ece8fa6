/* Gives new names to what the twin moves, or moves other code next to, so that every name means what it meant. */
#include "rewriter/analyse/analyse.h"
#include "rewriter/parse/references.h"
#include "rewriter/parse/refuse.h"

static const char *name_of(CXCursor cursor) { return unit_string(clang_getCursorSpelling(cursor)); }

static void rename_calls(const struct function *function, const char *name, const char *spelling) {
    EACH (struct node, node, function->nodes)
        if (node->kind == NODE_CALL && node->name == name) node->name = spelling;
}

static bool give_name(struct kernel *kernel, const struct function *function, CXCursor declaration,
                      const char *spelling) {
    if (!respell(kernel, function, declaration, spelling)) return false;
    EACH (struct function, each, kernel->functions) {
        if (each != function && each->kind != FUNCTION_LOCAL_BLOCK) continue;
        EACH (struct variable, variable, each->variables) {
            if (!variable->spelling || !clang_equalCursors(variable->cursor, declaration)) continue;
            variable->spelling = spelling;
            if (variable->target) variable->target->spelling = spelling;
            if (variable->type->kind == TYPE_BLOCK) rename_calls(function, variable->name, spelling);
        }
    }
    return true;
}

static bool give_own_name(struct kernel *kernel, const struct function *function, CXCursor declaration) {
    int token = unit_token_at(function->unit, clang_getCursorLocation(declaration));
    if (g_hash_table_contains(kernel->spellings, unit_token(function->unit, token))) return true;
    return give_name(kernel, function, declaration,
                     g_strdup_printf("%s_clsan%d_%d", name_of(declaration), function->id, token));
}

static void require_renamed(bool is_renamed, const struct variable *variable) {
    if (!is_renamed) refuse("clsan cannot tell where the name '%s' means the variable", variable->name);
}

/* The declaration of a borrowed variable becomes a typedef, and the variable a place in what the entry lends. */
static void rename_borrowed(struct kernel *kernel, const struct function *function, const struct node *declaration) {
    for (int i = 0; i < declaration->count; i++) {
        const struct variable *variable = declaration->kids[i]->variable;
        if (variable->borrowed < 0)
            refuse("'%s' is declared along with a local variable of a kernel that is called", variable->name);
        const char *type = g_strdup_printf("clsan_type%d", variable->id);
        const char *place = g_strdup_printf("(*(%s *)clsan->borrowed[%d])", type, variable->borrowed);
        require_renamed(give_name(kernel, function, variable->cursor, place), variable);
        g_hash_table_insert(kernel->spellings, unit_token(function->unit, variable->token), (void *)type);
    }
}

bool is_moved_out(const struct kernel *kernel, const struct node *declaration) {
    const struct variable *first = declaration->count ? declaration->kids[0]->variable : NULL;
    return first && first->type->space == AS_CONSTANT && first->function != kernel->entry &&
           first->function->declaration->is_kernel;
}

static void rename_in_called_kernel(struct kernel *kernel, const struct function *function) {
    EACH (struct node, node, function->nodes) {
        if (node->kind != NODE_DECLARATION) continue;
        for (int i = 0; i < node->count; i++) {
            const struct variable *variable = node->kids[i]->variable;
            if (is_moved_out(kernel, node))
                require_renamed(give_own_name(kernel, function, variable->cursor), variable);
            if (variable->borrowed < 0) continue;
            rename_borrowed(kernel, function, node);
            break;
        }
    }
}

/* The kernel's first statements name the program's variables that look-ups may find. */
static void rename_parameters_that_hide(struct kernel *kernel) {
    EACH (struct variable, global, kernel->globals)
        EACH (struct variable, parameter, kernel->entry->parameters)
            if (global->lookup >= 0 && parameter->name == global->name)
                require_renamed(give_own_name(kernel, kernel->entry, parameter->cursor), parameter);
}

/* From each word to the one function with barriers that has it, or to the kernel if several do. */
static GHashTable *users_of_words(struct kernel *kernel) {
    GHashTable *users = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (struct function, function, kernel->functions) {
        for (int at = function->declaration->first; function->has_barriers && at <= function->declaration->last; at++) {
            const struct token *token = unit_token(function->unit, at);
            if (token->kind != TOKEN_IDENTIFIER) continue;
            void *user = g_hash_table_lookup(users, token_text(token));
            g_hash_table_insert(users, token_text(token), !user || user == function ? (void *)function : kernel);
        }
    }
    return users;
}

/* In the state machine, a helper with barriers is printed inside its caller. Returns false if the two share a name that
 * cannot be changed. A struct's tag cannot, as checks spell it out. */
static bool rename_shared_words(struct kernel *kernel) {
    GHashTable *users = users_of_words(kernel);
    EACH (struct function, function, kernel->functions) {
        GArray *declarations = function->has_barriers ? declarations_in(function) : g_array_new(false, false, 1);
        for (unsigned i = 0; i < declarations->len; i++) {
            CXCursor declaration = g_array_index(declarations, CXCursor, i);
            if (g_hash_table_lookup(users, name_of(declaration)) != kernel) continue;
            bool is_tag = declaration.kind == CXCursor_StructDecl || declaration.kind == CXCursor_UnionDecl;
            if (is_tag ? !clang_Cursor_isAnonymous(declaration) : !give_own_name(kernel, function, declaration))
                return false;
        }
    }
    return true;
}

void choose_names(struct kernel *kernel) {
    EACH (struct function, function, kernel->functions)
        if (function != kernel->entry && function->declaration->is_kernel) rename_in_called_kernel(kernel, function);
    rename_parameters_that_hide(kernel);
    if (!kernel->machine_obstacle && !rename_shared_words(kernel))
        kernel->machine_obstacle = "a helper with barriers and its caller use one name for two things";
}
