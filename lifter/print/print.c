/* Each variable is declared in the innermost block that has all of its uses: the prover takes one from outside a loop
 * to be carried from round to round. */
#include "lifter/print/print.h"

#include "lifter/print/printer.h"
#include "lifter/print/statements.h"

enum { LONGEST_ENTRY = 120 };

static const char preamble[] = "#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif\n"
                               "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n";

struct scope {
    struct scope *outer;
    int depth;
    GPtrArray *declared;
};

struct body {
    struct printer printer;
    GHashTable *scopes; /* by list of statements */
    GHashTable *homes;  /* the scope of each variable, */
    GHashTable *births; /* and that of the statement that works it out */
    GPtrArray *variables;
    bool is_flat;
    GString *text;
    GPtrArray *places;
};

static void note_variable(struct body *body, struct value *value, struct scope *scope) {
    struct scope *home = g_hash_table_lookup(body->homes, value);
    if (!home) g_ptr_array_add(body->variables, value);
    while (home ? home != scope : body->is_flat && scope->outer) {
        if (home && home->depth > scope->depth) home = home->outer;
        else scope = scope->outer;
    }
    g_hash_table_insert(body->homes, value, scope);
}

static void note_use(struct body *body, struct value *value, struct scope *scope) {
    for (int i = 0; value->is_inlined && i < value->count; i++) note_use(body, value->operands[i], scope);
    if (!value->is_inlined && value->op >= OP_PHI) note_variable(body, value, scope);
}

static void find_homes(struct body *body, GPtrArray *list, struct scope *outer) {
    struct scope *scope = g_new(struct scope, 1);
    *scope = (struct scope){outer, outer ? outer->depth + 1 : 1, g_ptr_array_new()};
    g_hash_table_insert(body->scopes, list, scope);
    EACH (struct statement, statement, list) {
        struct value *value = statement->value;
        if (statement->kind == STATEMENT_VALUE) {
            for (int i = 0; i < value->count; i++) note_use(body, value->operands[i], scope);
            g_hash_table_insert(body->births, value, scope);
        }
        if (value && value->type->kind != TYPE_VOID) note_use(body, value, scope);
        if (statement->variable) note_variable(body, statement->variable, scope);
        for (int i = 0; i < 2; i++)
            if (statement->arms[i]->len) find_homes(body, statement->arms[i], scope);
    }
}

static bool is_declared_at_birth(const struct body *body, const struct value *value) {
    return !body->is_flat && g_hash_table_lookup(body->births, value) == g_hash_table_lookup(body->homes, value);
}

static void put_line(struct body *body, int depth, const struct place *place, const char *text) {
    g_string_append_printf(body->text, "%*s%s\n", 4 * depth, "", text);
    g_ptr_array_add(body->places, (void *)place);
}

static const char *text_of_value(struct body *body, struct value *value) {
    const char *text = computation(&body->printer, value);
    if (value->type->kind == TYPE_VOID) return TEXT("%s;", text);
    text = TEXT("%s = %s;", value_name(&body->printer, value), text);
    return is_declared_at_birth(body, value) ? TEXT("%s %s", type_name(value->type), text) : text;
}

static const char *text_of(struct body *body, const struct statement *statement) {
    struct printer *printer = &body->printer;
    struct value *value = statement->value;
    switch (statement->kind) {
    case STATEMENT_VALUE: return text_of_value(body, value);
    case STATEMENT_ASSIGN:
        return TEXT("%s = %s;", value_name(printer, statement->variable),
                    operand_as(printer, value, statement->variable->type));
    case STATEMENT_IF: return TEXT("if (%s) {", operand_as(printer, value, value->type));
    case STATEMENT_LOOP: return value ? TEXT("while (%s) {", operand_as(printer, value, value->type)) : "for (;;) {";
    case STATEMENT_BREAK: return "break;";
    case STATEMENT_CONTINUE: return "continue;";
    case STATEMENT_RETURN: return "return;";
    case STATEMENT_GOTO: return TEXT("goto b%d;", statement->label);
    default: return TEXT("b%d:;", statement->label);
    }
}

static void put_list(struct body *body, GPtrArray *list) {
    const struct scope *scope = g_hash_table_lookup(body->scopes, list);
    if (!scope) return;
    EACH (struct value, value, scope->declared)
        put_line(body, scope->depth, NULL, TEXT("%s %s;", type_name(value->type), value_name(&body->printer, value)));
    EACH (struct statement, statement, list) {
        put_line(body, scope->depth, statement->place, text_of(body, statement));
        if (statement->kind != STATEMENT_IF && statement->kind != STATEMENT_LOOP) continue;
        put_list(body, statement->arms[0]);
        if (statement->arms[1]->len) put_line(body, scope->depth, NULL, "} else {");
        put_list(body, statement->arms[1]);
        put_line(body, scope->depth, NULL, "}");
    }
}

static const char *heading(struct printer *printer, const struct function *function, const char *entry) {
    GString *text = g_string_new(TEXT("%skernel void %s(", function->attributes->str, entry));
    EACH (struct parameter, parameter, function->parameters)
        g_string_append_printf(text, "%s%s", parameter->index ? ", " : "", parameter_declaration(printer, parameter));
    return g_string_append(text, ") {\n")->str;
}

struct printed print_kernel(struct function *function) {
    choose_inlined(function);
    GPtrArray *statements = structure(function);
    struct body body = {.printer = {g_string_new(preamble), g_string_new(""), g_ptr_array_new(),
                                    g_hash_table_new(g_str_hash, g_str_equal), (int)function->parameters->len},
                        .scopes = g_hash_table_new(NULL, NULL),
                        .homes = g_hash_table_new(NULL, NULL),
                        .births = g_hash_table_new(NULL, NULL),
                        .variables = g_ptr_array_new(),
                        .is_flat = function->has_gotos,
                        .text = g_string_new(""),
                        .places = g_ptr_array_new()};
    find_homes(&body, statements, NULL);
    EACH (struct value, value, body.variables)
        if (!is_declared_at_birth(&body, value))
            g_ptr_array_add(((struct scope *)g_hash_table_lookup(body.homes, value))->declared, value);
    put_list(&body, statements);

    char *entry =
        g_strcanon(TEXT("lifted_%.*s", LONGEST_ENTRY, function->name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    const char *opening = heading(&body.printer, function, entry);
    const char *front = g_strconcat(body.printer.top->str, opening, NULL);
    struct printed printed = {entry, g_strconcat(front, body.printer.variables->str, body.text->str, "}\n", NULL),
                              g_ptr_array_new()};
    for (const char *at = front; *at; at++)
        if (*at == '\n') g_ptr_array_add(printed.places, NULL);
    g_ptr_array_extend(printed.places, body.printer.places, NULL, NULL);
    g_ptr_array_extend(printed.places, body.places, NULL, NULL);
    return printed;
}
