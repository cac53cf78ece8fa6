/* Reads an answer of the rewriter's, and prints what the library would put in front of its text: a JSON object with
 * one member for each setting of the switches below. */
#include "common/wire.h"
#include "device/layout.h"
#include "layer/twin/definitions.h"
#include "tests/support/check.h"

#include <string.h>

extern const char device_code[];

enum { MOST_KERNELS = 16 };
enum { MACHINERY = SWITCH_RACES | SWITCH_SLOTS | SWITCH_RELEASE_ACQUIRE | SWITCH_IRREGULAR | SWITCH_DIMENSIONS };

static const struct setting {
    const char *name;
    unsigned traits;
    uint8_t checks;
    struct target target;
    size_t local_size;
} settings[] = {
    {"off", 0, 0, {.is_cpu = true, .has_wide_atomics = true}, 0},
    {"bounds", 0, CLSAN_CHECK_BOUNDS, {.has_wide_atomics = true}, 64},
    {"on", MACHINERY, CLSAN_CHECK_ALL, {.is_cpu = true, .has_wide_atomics = true, .splits_at_barriers = true}, 0},
    {"meets", SWITCH_STATE_MACHINE, 0, {.is_cpu = true, .has_wide_atomics = true, .splits_at_barriers = true}, 0},
    {"follows", SWITCH_FOLLOWS, CLSAN_CHECK_WRITTEN, {0}, 0},
    {"all", MACHINERY | SWITCH_FOLLOWS | SWITCH_STATE_MACHINE | SWITCH_VOTES_IN_SLOT, CLSAN_CHECK_ALL, {0}, 64},
};

static struct kernel_facts facts_from(const json_t *answer) {
    struct kernel_facts facts = {0};
    size_t count;
    struct kernel_traits *traits = wire_to_rows(json_object_get(answer, "traits"), &count, sizeof *traits);
    CHECK(traits != NULL);
    facts.traits = *traits;
    free(traits);
    facts.sites = wire_to_rows(json_object_get(answer, "sites"), &facts.site_count, sizeof *facts.sites);
    facts.objects = wire_to_rows(json_object_get(answer, "objects"), &facts.object_count, sizeof *facts.objects);
    facts.targets = wire_to_rows(json_object_get(answer, "targets"), &count, sizeof *facts.targets);
    return facts;
}

static struct switches switches_for(const struct twin_kernel *kernel, const struct setting *setting) {
    const struct kernel_facts *facts = &kernel->facts;
    struct switches switches = {.traits = setting->traits & ~(can_be_state_machine(kernel) ? 0U : SWITCH_STATE_MACHINE),
                                .checks = calloc(facts->site_count + (size_t)facts->traits.parameter_count + 1, 1),
                                .local_size = {setting->local_size, 1, 1}};
    CHECK(switches.checks != NULL);
    memset(switches.checks, setting->checks, facts->site_count);
    switches.maps = switches.checks + facts->site_count;
    for (word i = 0; i < facts->traits.parameter_count; i++)
        switches.maps[i] = (setting->checks & CLSAN_CHECK_WRITTEN) && facts->objects[i].kind == OBJECT_MEMORY &&
                           facts->objects[i].space != AS_LOCAL;
    return switches;
}

static json_t *prefix_for(struct rewritten *rewritten, const struct setting *setting) {
    struct built_kernel built[MOST_KERNELS];
    rewritten->target = setting->target;
    for (size_t i = 0; i < rewritten->kernel_count; i++)
        built[i].switches = switches_for(&rewritten->kernels[i], setting);
    char *definitions = definitions_of(rewritten, built);
    json_t *prefix = json_pack("s+", definitions, device_code);
    free(definitions);
    for (size_t i = 0; i < rewritten->kernel_count; i++) free(built[i].switches.checks);
    return prefix;
}

int main(void) {
    static struct twin_kernel kernels[MOST_KERNELS];
    json_t *answer = json_loadf(stdin, 0, NULL), *prefixes = json_object();
    const json_t *described = json_object_get(answer, "kernels");
    static struct rewritten rewritten;
    rewritten = (struct rewritten){.kernels = kernels, .kernel_count = json_array_size(described)};
    CHECK(rewritten.kernel_count > 0 && rewritten.kernel_count <= MOST_KERNELS);
    for (size_t i = 0; i < rewritten.kernel_count; i++)
        kernels[i] = (struct twin_kernel){.rewritten = &rewritten, .facts = facts_from(json_array_get(described, i))};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        CHECK(!json_object_set_new(prefixes, settings[i].name, prefix_for(&rewritten, &settings[i])));
    CHECK(!json_dumpf(prefixes, stdout, 0));
    json_decref(prefixes);
    json_decref(answer);
    return 0;
}
