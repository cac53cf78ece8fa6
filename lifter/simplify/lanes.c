/* Compilers spell `p->x` as a load of the whole vector, and `p->x = 1` as a load and a store of it. Taken literally,
 * that reads what nothing has written, and races with other lanes. So such accesses are narrowed to what the source
 * said. */
#include "lifter/simplify/passes.h"

/* vloadn means all that it spans. */
static bool is_of_vector(const struct value *access) {
    return access->held->kind == TYPE_VECTOR && access->alignment >= access->held->alignment;
}

/* The load that the lane is only written back from, with nothing written between them; or NULL. */
static struct value *kept_from(GPtrArray *loads, const struct value *store, int lane) {
    const struct value *value = store->operands[1]->operands[lane];
    if (value->op != OP_LANE || value->number != (uint64_t)lane || !g_ptr_array_find(loads, value->operands[0], NULL))
        return NULL;
    struct value *load = value->operands[0];
    return load->operands[0] == store->operands[0] && load->held == store->held ? load : NULL;
}

static struct value *lane_access(struct builder *builder, const struct value *access, int lane, struct value *stored) {
    struct value model = {access->op,
                          stored ? type_void() : access->held->element,
                          access->held,
                          .number = (uint64_t)lane,
                          .alignment = access->alignment,
                          .is_of_lane = true,
                          .is_volatile = access->is_volatile};
    builder->place = access->place;
    return append(builder, value_new(model, access->operands[0], stored, NULL));
}

static bool narrow_store(struct builder *builder, GPtrArray *loads, const struct value *store) {
    if (!is_of_vector(store) || store->is_whole || store->operands[1]->op != OP_VECTOR) return false;
    struct value *load = NULL;
    for (int i = 0; !load && i < store->operands[1]->count; i++) load = kept_from(loads, store, i);
    for (int i = 0; load && i < store->operands[1]->count; i++)
        if (!kept_from(loads, store, i)) lane_access(builder, store, i, store->operands[1]->operands[i]);
    if (load) load->is_written_back = true;
    return load != NULL;
}

static void narrow_stores(struct block *block) {
    GPtrArray *values = block->values, *loads = g_ptr_array_new();
    block->values = g_ptr_array_new();
    EACH (struct value, value, values) {
        if (value->op != OP_STORE || !narrow_store(&(struct builder){.block = block}, loads, value))
            g_ptr_array_add(block->values, value);
        if (value->op == OP_LOAD) g_ptr_array_add(loads, value);
        else if (accessed_operands(value) || value->has_effect) g_ptr_array_set_size(loads, 0);
    }
}

static void narrow_loads(struct block *block) {
    GPtrArray *values = block->values;
    GHashTable *lanes = g_hash_table_new(NULL, NULL); /* for each load, those that are taken from it */
    EACH (struct value, value, values) {
        if (value->op == OP_LOAD && is_of_vector(value) && (!value->is_whole || value->is_written_back))
            g_hash_table_insert(lanes, value, g_ptr_array_new());
        GPtrArray *taken = value->op == OP_LANE ? g_hash_table_lookup(lanes, value->operands[0]) : NULL;
        if (taken) g_ptr_array_add(taken, value);
    }
    block->values = g_ptr_array_new();
    EACH (struct value, value, values) {
        GPtrArray *taken = g_hash_table_lookup(lanes, value);
        if (!taken || (int)taken->len != value->uses || taken->len >= value->held->count ||
            !(taken->len || value->is_written_back))
            g_ptr_array_add(block->values, value);
        else
            EACH (struct value, lane, taken)
                lane->replacement = lane_access(&(struct builder){.block = block}, value, (int)lane->number, NULL);
    }
    g_hash_table_destroy(lanes);
}

void narrow_to_lanes(struct function *function) {
    EACH (struct block, block, function->blocks) narrow_stores(block);
    drop_dead_values(function);
    EACH (struct block, block, function->blocks) narrow_loads(block);
}
