#include "layer/twin/verdicts.h"

#include "common/options.h"
#include "layer/objects/written.h"

/* What is read from local memory follows from what was stored there, if the twin saw no race and no unwritten byte. */
static bool local_memory_is_checked(void) {
    const kind_set needed = KINDS_OF_RACE | KIND_BIT(KIND_UNINITIALIZED_READ);
    return (options()->checks & needed) == needed;
}

/* Returns false if the contents can change with no command, or before one that was enqueued earlier has run. */
static bool add_contents(struct digest *key, const struct surveyed *object, bool is_argument) {
    if (object->space == AS_LOCAL) return local_memory_is_checked();
    if (!object->memory) return is_argument && !object->size;
    uint64_t version[] = {object->memory->root->serial, object->memory->origin, object->changes};
    digest_add(key, version, sizeof version);
    return written_only_by_commands(object->memory) && !event_any_open();
}

uint64_t verdict_key(const struct launch *launch, const struct survey *survey, const struct strategy *strategy) {
    if (!strategy->is_repeatable) return 0;
    struct digest key = {0};
    for (size_t i = 0; i < shared_count(strategy->facts); i++) {
        const struct object_facts *facts = &strategy->facts->objects[i];
        bool is_argument = i < launch->kernel->arg_count;
        if (facts->kind == OBJECT_VALUE && (strategy->varies & VARIES_WITH_ARGUMENT(i)) && launch->args[i].value)
            digest_add(&key, launch->args[i].value, launch->args[i].size);
        if (facts->kind == OBJECT_MEMORY && (strategy->varies & VARIES_WITH_CONTENTS_OF(i)) &&
            !add_contents(&key, &survey->objects[i], is_argument))
            return 0;
    }
    return key.low | (uint64_t)1 << 63;
}

bool verdict_is_clean(const struct strategy *strategy, uint64_t key) {
    for (size_t i = 0; key && i < VERDICTS_KEPT; i++)
        if (strategy->clean[i] == key) return true;
    return false;
}

void verdict_note_clean(struct strategy *strategy, uint64_t key) {
    if (key && !verdict_is_clean(strategy, key)) strategy->clean[strategy->clean_count++ % VERDICTS_KEPT] = key;
}
