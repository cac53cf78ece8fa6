#include "lifter/print/statements.h"

static struct statement *last_of(GPtrArray *list) { return list->len ? list->pdata[list->len - 1] : NULL; }

static bool ends_in_jump(GPtrArray *list) {
    const struct statement *last = last_of(list);
    return last && last->kind >= STATEMENT_BREAK;
}

static void turn_round(struct statement *branch) {
    GPtrArray *first = branch->arms[0];
    branch->arms[0] = branch->arms[1];
    branch->arms[1] = first;
    branch->value = branch->value->op == OP_NOT ? branch->value->operands[0] : inlined(OP_NOT, branch->value, NULL);
}

/* How good an arm is as the exception, after which the other goes on without nesting. */
static int64_t fitness(GPtrArray *arm) {
    if (!ends_in_jump(arm)) return 0;
    return (last_of(arm)->kind == STATEMENT_CONTINUE ? UINT32_MAX : 2 * (int64_t)UINT32_MAX) - arm->len;
}

/* A jump to where the list's end leads anyway. */
static void drop_last(GPtrArray *list, enum statement_kind jump) {
    struct statement *last = last_of(list);
    if (last && last->kind == jump) g_ptr_array_set_size(list, (int)list->len - 1);
    for (int i = 0; last && last->kind == STATEMENT_IF && i < 2; i++) drop_last(last->arms[i], jump);
}

/* A loop that begins by leaving has a test. What is assigned on that way out can follow it, if there is no other. */
static bool breaks_in(GPtrArray *list, unsigned from) {
    for (unsigned i = from; i < list->len; i++) {
        const struct statement *each = list->pdata[i];
        if (each->kind == STATEMENT_BREAK) return true;
        if (each->kind == STATEMENT_IF && (breaks_in(each->arms[0], 0) || breaks_in(each->arms[1], 0))) return true;
    }
    return false;
}

static void find_test(struct statement *loop, GPtrArray *after) {
    GPtrArray *body = loop->arms[0];
    unsigned at = 0;
    while (at < body->len && ((struct statement *)body->pdata[at])->kind == STATEMENT_ASSIGN &&
           !((struct statement *)body->pdata[at])->variable->block &&
           ((struct statement *)body->pdata[at])->value->op == OP_CONSTANT)
        at++;
    struct statement *first = at < body->len ? body->pdata[at] : NULL;
    if (!first || first->kind != STATEMENT_IF || first->arms[1]->len) return;
    GPtrArray *leaving = first->arms[0];
    if (!leaving->len || last_of(leaving)->kind != STATEMENT_BREAK) return;
    for (unsigned i = 0; i + 1 < leaving->len; i++)
        if (((struct statement *)leaving->pdata[i])->kind != STATEMENT_ASSIGN || breaks_in(body, at + 1)) return;
    g_ptr_array_set_size(leaving, (int)leaving->len - 1);
    g_ptr_array_extend(after, leaving, NULL, NULL);
    turn_round(first);
    loop->value = first->value;
    g_ptr_array_remove_index(body, at);
}

static GPtrArray *tidied(GPtrArray *list) {
    GPtrArray *result = g_ptr_array_new();
    EACH (struct statement, statement, list) {
        if (statement->kind == STATEMENT_ASSIGN && !statement->variable->uses) continue;
        g_ptr_array_add(result, statement);
        for (int i = 0; i < 2; i++) statement->arms[i] = tidied(statement->arms[i]);
        if (statement->kind == STATEMENT_LOOP) {
            drop_last(statement->arms[0], STATEMENT_CONTINUE);
            find_test(statement, result);
        }
        if (statement->kind != STATEMENT_IF) continue;
        if (fitness(statement->arms[1]) > fitness(statement->arms[0]) || !statement->arms[0]->len)
            turn_round(statement);
        if (!ends_in_jump(statement->arms[0])) continue;
        g_ptr_array_extend(result, statement->arms[1], NULL, NULL);
        statement->arms[1] = g_ptr_array_new();
    }
    return result;
}

GPtrArray *tidy(GPtrArray *body) {
    body = tidied(body);
    drop_last(body, STATEMENT_RETURN);
    return body;
}
