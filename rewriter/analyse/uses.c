/* Sums the sites up by object: who may reach it, and how fine its race cells must be. */
#include "rewriter/analyse/analyse.h"

static bool may_reach(const struct site *site, const struct variable *object) {
    return object->facts.kind == OBJECT_MEMORY &&
           (site->facts.space == object->facts.space || site->facts.space == AS_GENERIC);
}

/* A pointer of unknown provenance may lead to any object of its address space whose address was taken. */
static void add_lookups(struct kernel *kernel, struct site *site) {
    kernel->traits.looks_up = true;
    kernel->traits.lookup_cell_log2 = MIN(kernel->traits.lookup_cell_log2, __builtin_ctzll((uint64_t)site->granule));
    if (!site->points_to.objects) site->points_to.objects = g_ptr_array_new();
    EACH (struct variable, object, kernel->objects) {
        if (!may_reach(site, object) ||
            !(object->address_taken || !object->function || object->object < kernel->traits.parameter_count))
            continue;
        if (object->lookup < 0) object->lookup = (int)kernel->traits.lookup_count++;
        if (!g_ptr_array_find(site->points_to.objects, object, NULL)) g_ptr_array_add(site->points_to.objects, object);
    }
}

static void describe_objects(struct kernel *kernel) {
    EACH (struct variable, object, kernel->objects) object->facts.cell_log2 = __builtin_ctz(WIDEST_GRANULE);
    kernel->traits.lookup_cell_log2 = __builtin_ctz(WIDEST_GRANULE);
    EACH (struct site, site, kernel->sites) {
        if (site->facts.looks_up) add_lookups(kernel, site);
        EACH_POINTEE (object, site->points_to) {
            struct object_facts *facts = &object->facts;
            facts->read |= site->facts.reads;
            facts->written |= site->facts.writes;
            facts->has_stores |= site->facts.kind == SITE_STORE;
            if (site->granule) facts->cell_log2 = MIN(facts->cell_log2, __builtin_ctzll((uint64_t)site->granule));
            if (!site->facts.is_lane_store && !site->facts.is_narrow) continue;
            int64_t cell_log2 =
                __builtin_ctzll((uint64_t)(site->facts.is_narrow ? site->facts.size : site->vector_size));
            facts->lane_cell_log2 = facts->lane_cell_log2 ? MIN(facts->lane_cell_log2, cell_log2) : cell_log2;
        }
    }
    kernel->traits.hides_objects = kernel->traits.looks_up && takes_foreign_addresses(kernel);
}

/* Codes are counted for each space, to keep them short. A generic site has one code in both. */
static void number_races(struct kernel *kernel) {
    struct kernel_traits *traits = &kernel->traits;
    EACH (struct site, site, kernel->sites)
        if (site->reaches_shared && site->facts.space == AS_GENERIC)
            site->facts.race_code = traits->local_codes = ++traits->global_codes;
    EACH (struct site, site, kernel->sites) {
        if (!site->reaches_shared || site->facts.space == AS_GENERIC || site->facts.space == AS_PRIVATE) continue;
        site->facts.race_code = site->facts.space == AS_LOCAL ? ++traits->local_codes : ++traits->global_codes;
    }
}

bool takes_object(const struct function *function, const struct variable *parameter) {
    return type_has_provenance(parameter->type) && (function->has_sites || function->result->kind == TYPE_POINTER);
}

static void count_passed(struct kernel *kernel) {
    EACH (struct function, function, kernel->functions) {
        word passed = 0;
        EACH (struct variable, parameter, function->parameters) passed += takes_object(function, parameter);
        if (function != kernel->entry) kernel->traits.most_passed = MAX(kernel->traits.most_passed, passed);
    }
}

static void count_private_bytes(struct kernel *kernel) {
    EACH (struct function, function, kernel->functions) {
        EACH (struct variable, variable, function->variables) {
            bool is_private = variable->type->space == AS_PRIVATE || variable->type->space == AS_NONE;
            if (is_private && variable->parameter < 0) kernel->traits.private_bytes += variable->type->size;
        }
    }
}

void sum_up_uses(struct kernel *kernel) {
    EACH_NODE (node, kernel)
        if (node->kind == NODE_CALL) function->has_sites |= node->callee->has_sites;
    count_passed(kernel);
    count_private_bytes(kernel);
    describe_objects(kernel);
    number_races(kernel);
}
