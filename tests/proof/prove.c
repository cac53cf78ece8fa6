/* Proves launches of kernels and prints what it found, a line of JSON for each line of input. prover.py has the format.
 */
#include "common/wire.h"
#include "layer/proof/proof.h"
#include "tests/support/check.h"

#include <time.h>

static struct kernel_facts kernel_from(const json_t *facts) {
    struct kernel_facts kernel;
    size_t count;
    struct kernel_traits *traits = wire_to_rows(json_object_get(facts, "traits"), &count, sizeof *traits);
    CHECK(traits != NULL);
    kernel.traits = *traits;
    free(traits);
    kernel.sites = wire_to_rows(json_object_get(facts, "sites"), &kernel.site_count, sizeof *kernel.sites);
    kernel.objects = wire_to_rows(json_object_get(facts, "objects"), &kernel.object_count, sizeof *kernel.objects);
    kernel.targets = wire_to_rows(json_object_get(facts, "targets"), &count, sizeof *kernel.targets);
    kernel.steps = wire_to_rows(json_object_get(facts, "steps"), &kernel.step_count, sizeof *kernel.steps);
    return kernel;
}

static uint64_t number_at(const json_t *array, size_t index) {
    return (uint64_t)json_integer_value(json_array_get(array, index));
}

static uint64_t number_of(const json_t *object, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

/* What a proof_object points to. */
struct holdings {
    uint64_t value;
    struct ranges initialised;
};

static struct proof_object object_from(const json_t *argument, const struct object_facts *facts,
                                       struct holdings *holdings) {
    enum { ALIGNMENT = 128 };
    struct proof_object object = {.size = (uint64_t)facts->size, .alignment = ALIGNMENT};
    /* The library takes a proof to hold whatever the other bits are. */
    holdings->value = (uint64_t)json_integer_value(argument) ^ ~(uint64_t)facts->demanded_bits;
    if (json_is_integer(argument)) object.value = &holdings->value;
    if (!json_is_object(argument)) return object;
    object.size = number_of(argument, "size");
    object.root = number_of(argument, "root");
    object.origin = number_of(argument, "origin");
    object.wants_ranges = facts->space == AS_GLOBAL;
    const json_t *initialised = json_object_get(argument, "initialised");
    CHECK(ranges_add(&holdings->initialised, (struct range){number_at(initialised, 0), number_at(initialised, 1)}));
    if (json_is_array(initialised)) object.initialised = &holdings->initialised;
    return object;
}

static json_t *ranges_as_json(const struct ranges *ranges) {
    json_t *list = json_array();
    for (size_t i = 0; i < ranges->count; i++)
        json_array_append_new(list, json_pack("[II]", (json_int_t)ranges->at[i].begin, (json_int_t)ranges->at[i].end));
    return list;
}

static json_t *proof_as_json(const struct kernel_facts *kernel, const struct proof *proof, double seconds) {
    json_t *sites = json_array(), *objects = json_array();
    for (size_t i = 0; i < kernel->site_count; i++)
        json_array_append_new(sites, json_pack("[Ii]", (json_int_t)kernel->sites[i].line, proof->sites[i]));
    for (const struct proof_ranges *object = proof->objects; object < proof->objects + kernel->traits.parameter_count;
         object++)
        json_array_append_new(objects, json_pack("[oob]", ranges_as_json(&object->read),
                                                 ranges_as_json(&object->written), object->writes_nothing_else));
    return json_pack("{s:o,s:o,s:f}", "sites", sites, "objects", objects, "seconds", seconds);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static json_t *prove(const struct kernel_facts *kernel, const json_t *request) {
    struct proof_object *objects = calloc(kernel->object_count + 1, sizeof *objects);
    struct holdings *holdings = calloc(kernel->object_count + 1, sizeof *holdings);
    CHECK(objects && holdings);
    for (size_t i = 0; i < kernel->object_count; i++)
        objects[i] =
            object_from(json_array_get(json_object_get(request, "arguments"), i), &kernel->objects[i], &holdings[i]);
    struct proof_launch launch = {.dimensions = 3, .objects = objects, .wanted = ~0U};
    for (size_t i = 0; i < 3; i++) {
        launch.offset[i] = number_at(json_object_get(request, "offset"), i);
        launch.global_size[i] = number_at(json_object_get(request, "global"), i);
        launch.local_size[i] = number_at(json_object_get(request, "local"), i);
    }

    struct proof proof;
    double start = now();
    CHECK(proof_make(kernel, &launch, &proof));
    json_t *answer = proof_as_json(kernel, &proof, now() - start);
    proof_free(kernel, &proof);
    for (size_t i = 0; i < kernel->object_count; i++) ranges_clear(&holdings[i].initialised);
    free(holdings);
    free(objects);
    return answer;
}

int main(void) {
    for (json_t *request; (request = json_loadf(stdin, JSON_DISABLE_EOF_CHECK, NULL)); json_decref(request)) {
        struct kernel_facts kernel = kernel_from(json_object_get(request, "kernel"));
        json_t *answers = json_array(), *launch;
        size_t i;
        json_array_foreach (json_object_get(request, "launches"), i, launch)
            json_array_append_new(answers, prove(&kernel, launch));
        json_dumpf(answers, stdout, JSON_COMPACT);
        putchar('\n');
        json_decref(answers);
        free(kernel.sites);
        free(kernel.objects);
        free(kernel.targets);
        free(kernel.steps);
    }
    return 0;
}
