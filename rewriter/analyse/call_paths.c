#include "rewriter/analyse/call_paths.h"

static GHashTable *functions_with_sites(const struct kernel *kernel) {
    GHashTable *found = g_hash_table_new(NULL, NULL);
    EACH (struct site, site, kernel->sites) g_hash_table_add(found, site->function);
    EACH_NODE (node, kernel)
        if (node->kind == NODE_CALL && g_hash_table_contains(found, node->callee)) g_hash_table_add(found, function);
    return found;
}

void number_calls(struct kernel *kernel) {
    EACH (struct function, function, kernel->functions) function->calls = g_ptr_array_new();
    EACH_NODE (node, kernel)
        if (node->kind == NODE_CALL)
            g_ptr_array_add(node->callee->calls, g_memdup2(&(struct call){node, function}, sizeof(struct call)));
    GHashTable *matter = functions_with_sites(kernel);
    for (unsigned i = kernel->functions->len; i--;) {
        struct function *function = kernel->functions->pdata[i];
        EACH (struct call, call, function->calls)
            function->path_place = MAX(function->path_place, call->caller->path_place + call->caller->path_bits);
        int bits = function->calls->len > 1 ? (int)g_bit_storage(function->calls->len - 1) : 0;
        if (g_hash_table_contains(matter, function) && function->path_place + bits <= CLSAN_PATH_BITS)
            function->path_bits = bits;
    }
    EACH_NODE (node, kernel) function->notes_calls |= node->kind == NODE_CALL && node->callee->path_bits;
}

int call_number(const struct node *call) {
    const GPtrArray *calls = call->callee->calls;
    int number = 0;
    while (((const struct call *)calls->pdata[number])->node != call) number++;
    return number;
}

const struct call *call_on_path(const struct function *function, int64_t path) {
    if (function->calls->len == 1) return function->calls->pdata[0];
    int64_t number = path >> function->path_place & ((1 << function->path_bits) - 1);
    return path >= 0 && function->path_bits && number < function->calls->len ? function->calls->pdata[number] : NULL;
}
