#include "layer/twin/findings.h"

#include "layer/twin/faults.h"
#include "layer/twin/groups.h"
#include "layer/twin/overruns.h"
#include "layer/twin/partner.h"
#include "layer/twin/unset.h"

#include <sys/param.h>

enum { MANY_HITS = 4 };

static struct place place_of(const struct outcome *outcome, const struct site_facts *site) {
    const struct twin_file *file = &outcome->kernel->rewritten->files[site->file];
    return (struct place){file->name, file->text, (unsigned)site->line, (unsigned)site->column, (unsigned)site->width};
}

static enum operation operation_at(const struct site_facts *site) {
    switch ((enum site_kind)site->kind) {
    case SITE_ATOMIC: return OPERATION_ATOMIC;
    case SITE_BARRIER: return OPERATION_BARRIER;
    case SITE_USE:
    case SITE_ORIGIN:
    case SITE_VALUE: return OPERATION_COMPUTE;
    case SITE_LOAD:
    case SITE_STORE:
    case SITE_UPDATE:
    case SITE_IMAGE: break;
    }
    return site->writes ? OPERATION_WRITE : OPERATION_READ;
}

static struct access access_at(const struct outcome *outcome, const struct site_facts *site, enum address_space space) {
    if (site->space != AS_GENERIC) space = (enum address_space)site->space;
    return (struct access){.operation = operation_at(site),
                           .space = site->kind == SITE_IMAGE ? SPACE_IMAGE : (enum space)space,
                           .size = (uint64_t)site->size,
                           .place = place_of(outcome, site),
                           .is_in_helper = site->is_in_helper,
                           .by_async_copy = site->is_async_copy && site_is_access(site)};
}

static enum address_space describe_subject(const struct outcome *outcome, const struct clsan_fault_entry *entry,
                                           struct finding *finding) {
    const struct kernel_facts *facts = &outcome->kernel->facts;
    const struct object_facts *object = entry->object < facts->object_count ? &facts->objects[entry->object] : NULL;
    const struct surveyed *surveyed = fault_object(outcome, entry);
    if (!object && !surveyed) return AS_NONE;
    bool is_argument = entry->object < facts->traits.parameter_count;
    finding->has_subject = finding->has_offset = true;
    finding->offset = (int64_t)entry->offset;
    finding->subject = (struct subject){.name = object ? kernel_string(outcome->kernel, object->name) : NULL,
                                        .arg = is_argument ? (int)entry->object : -1,
                                        .has_size = true,
                                        .size = surveyed ? surveyed->size : (uint64_t)object->size};
    if (!surveyed) return (enum address_space)object->space;
    if (surveyed->memory) memory_describe(surveyed->memory, &finding->subject);
    finding->subject.is_null = is_argument && !surveyed->memory && surveyed->space != AS_LOCAL;
    finding->subject.is_sub_buffer =
        surveyed->memory && surveyed->memory->kind == MEMORY_BUFFER && surveyed->memory->parent;
    if (!object || object->kind != OBJECT_IMAGE || !surveyed->memory) return surveyed->space;
    finding->has_offset = false;
    for (size_t i = 0; i < 3; i++) finding->subject.extent[i] = surveyed->memory->extent[i];
    if (fault_is_race(entry)) {
        uint64_t pixel = entry->offset >> CLSAN_PIXEL_LOG2;
        for (size_t i = 0; i < 3; pixel /= finding->subject.extent[i++])
            finding->coordinate[i] = (int64_t)(pixel % finding->subject.extent[i]);
        return AS_NONE;
    }
    finding->coordinate[0] = (int64_t)entry->offset;
    finding->coordinate[1] = (int32_t)entry->extra;
    finding->coordinate[2] = (int32_t)(entry->extra >> 32);
    return AS_NONE;
}

static void describe_span(const struct clsan_fault_entry *entry, struct finding *finding) {
    finding->span[0] = (int32_t)(~entry->below ^ 0x80000000U);
    finding->span[1] = (int32_t)(entry->above ^ 0x80000000U);
    finding->has_span = finding->has_offset && finding->span[0] > INT32_MIN && finding->span[1] < INT32_MAX;
    finding->span[1] += (int64_t)finding->access.size;
}

static bool reaches(const struct outcome *outcome, const struct site_facts *site, uint object) {
    for (word i = 0; i < site->target_count; i++)
        if (outcome->kernel->facts.targets[site->first_target + i] == object) return true;
    return site->looks_up;
}

static void describe_race(const struct outcome *outcome, const struct clsan_fault_entry *entry,
                          enum address_space space, struct finding *finding) {
    struct partner partner = partner_of(outcome, entry);
    finding->relation = partner.relation;
    finding->has_narrow_scope = entry->detail & CLSAN_SCOPE_CELL;
    finding->kernel_has_narrow_fences = outcome->kernel->facts.traits.has_narrow_fences;
    finding->kernel_uses_atomics = outcome->kernel->facts.traits.uses_atomics;
    if (partner.site) finding->other = access_at(outcome, partner.site, space);
    finding->other.has_global_id = partner.has_global_id;
    memcpy(finding->other.global_id, partner.global_id, sizeof partner.global_id);
    const struct site_facts *barrier = outcome_site(outcome, entry->detail >> CLSAN_DETAIL_BITS);
    if (finding->kind == KIND_MISSING_FENCE && barrier) finding->barrier = place_of(outcome, barrier);
    bool is_one_slot = finding->has_span && (uint64_t)(finding->span[1] - finding->span[0]) == finding->access.size;
    if (partner.site && !reaches(outcome, partner.site, entry->object)) finding->cause = CAUSE_ALIASED_ARGUMENTS;
    else if (is_one_slot && finding->count >= MANY_HITS * finding->access.size / 4 && finding->count >= MANY_HITS)
        finding->cause = CAUSE_ONE_SLOT;
}

/* An update such as += is described as a write, unless its read is the half at fault. */
static bool faults_as_read(const struct outcome *outcome, const struct clsan_fault_entry *entry,
                           const struct site_facts *site) {
    const struct surveyed *surveyed = fault_object(outcome, entry);
    if (!site->reads || site->kind == SITE_ATOMIC) return false;
    if (fault_of(entry) == CLSAN_FAULT_FLAGS) return surveyed && surveyed->flags & CLSAN_NO_READS;
    return fault_of(entry) == CLSAN_FAULT_UNWRITTEN;
}

static void describe_values(const struct outcome *outcome, const struct clsan_fault_entry *entry,
                            const struct site_facts *site, struct finding *finding) {
    finding->value = (int64_t)entry->offset;
    finding->range[0] = site->least;
    finding->range[1] = site->most;
    finding->operands[0] = entry->offset;
    finding->operands[1] = entry->extra;
    finding->operands[2] = (uint64_t)entry->detail << 32;
    finding->operand_count = (unsigned)site->operand_count;
    finding->variant = fault_variant(entry);
    finding->is_of_sub_group = site->is_of_sub_group;
    finding->sign = (char)site->sign;
    finding->name = kernel_string(outcome->kernel, site->name);
}

/* How a use's site words it; one that is an access has no words of its own. */
static const char *use_at(const struct outcome *outcome, const struct site_facts *site) {
    if (site->kind == SITE_USE) return kernel_string(outcome->kernel, site->name);
    return site->kind == SITE_ATOMIC || site->space == AS_PRIVATE ? "reaches an atomic"
           : site->is_async_copy                                  ? "reaches an asynchronous copy"
           : site->writes                                         ? "reaches global memory"
                                                                  : "decides an address";
}

static void describe_unset(const struct outcome *outcome, const struct clsan_fault_entry *entry,
                           struct finding *finding) {
    const struct clsan_fault_entry *use = fault_of(entry) == CLSAN_FAULT_USE ? entry : unset_use_of(outcome, entry);
    if (!use) return;
    const struct site_facts *site = outcome_site(outcome, fault_site(use)), *variable = NULL;
    finding->name = use_at(outcome, site);
    finding->used_at = place_of(outcome, site);
    for (size_t i = 0; use == entry && i < MOST_ORIGINS && (variable = unset_variable_of(outcome, use, variable)); i++)
        finding->origins[i] =
            (struct unset_origin){kernel_string(outcome->kernel, variable->name), place_of(outcome, variable)};
}

static struct finding finding_of(const struct outcome *outcome, const struct clsan_fault_entry *entry) {
    const struct site_facts *site = outcome_site(outcome, fault_site(entry));
    struct finding finding = {
        .kind = fault_finding_kind(outcome, entry), .count = entry->count, .alignment = (unsigned)site->alignment};
    const struct twin_file *file = &outcome->kernel->rewritten->files[site->file];
    if (!file->name) finding.source = file->text;
    finding.count_saturated = finding.count >= CLSAN_MOST_COUNTED;
    if (finding.count_saturated) finding.count = CLSAN_MOST_COUNTED;
    for (size_t i = 0; i < 3; i++) finding.local_size[i] = outcome->results->local_size[i];
    enum address_space space = describe_subject(outcome, entry, &finding);
    finding.access = access_at(outcome, site, space);
    if (faults_as_read(outcome, entry, site)) finding.access.operation = OPERATION_READ;
    finding.access.has_global_id = !site->is_async_copy || site->kind == SITE_BARRIER;
    fault_global_id(outcome, entry, finding.access.global_id);
    describe_span(entry, &finding);
    if (fault_is_race(entry)) describe_race(outcome, entry, space, &finding);
    if (finding.kind == KIND_OUT_OF_BOUNDS) finding.cause = overrun_cause(outcome->launch, &finding);
    describe_values(outcome, entry, site, &finding);
    if (fault_of(entry) == CLSAN_FAULT_USE || fault_of(entry) == CLSAN_FAULT_UNWRITTEN)
        describe_unset(outcome, entry, &finding);
    if (finding.kind == KIND_BARRIER_DIVERGENCE && fault_variant(entry) == CLSAN_ELSEWHERE &&
        entry->extra != CLSAN_AT_EXIT && outcome_site(outcome, entry->extra & CLSAN_SITE_MASK))
        finding.other = access_at(outcome, outcome_site(outcome, entry->extra & CLSAN_SITE_MASK), AS_NONE);
    return finding;
}

/* In the order of the source, with a race's better described entries first. */
static int by_place(const void *a, const void *b, void *data) {
    const struct outcome *outcome = data;
    uint64_t ranks[2];
    for (size_t i = 0; i < 2; i++) {
        const struct clsan_fault_entry *entry = *(const struct clsan_fault_entry *const *)(i ? b : a);
        const struct site_facts *site = outcome_site(outcome, fault_site(entry));
        ranks[i] = (uint64_t)site->line << 32 | entry->key;
    }
    return (ranks[0] > ranks[1]) - (ranks[0] < ranks[1]);
}

/* How much of its object the launch would have needed, for the overruns at all places. */
static void note_extent(struct found *found, const struct found *all, size_t count) {
    struct finding *finding = &found->finding;
    if (finding->kind != KIND_OUT_OF_BOUNDS || !finding->has_span || finding->subject.is_null) return;
    for (const struct found *each = all; each < all + count; each++) {
        const struct finding *other = &each->finding;
        if (other->kind != KIND_OUT_OF_BOUNDS || each->entry->object != found->entry->object) continue;
        finding->needed[0] = MIN(finding->needed[0], other->has_span ? other->span[0] : other->offset);
        finding->needed[1] = MAX(finding->needed[1], other->has_span ? other->span[1] : other->offset);
    }
}

/* Returns how many are passed by value. */
static size_t list_arguments(const struct outcome *outcome, struct argument *arguments) {
    size_t count = 0;
    /* SPIR-V has no signs for its integers, and no members for its structs. */
    for (cl_uint i = 0; !build_is_lifted(outcome->launch->kernel->build) && i < outcome->launch->kernel->arg_count;
         i++) {
        const struct twin_parameter *parameter = &outcome->kernel->description.parameters[i];
        const struct arg *arg = &outcome->launch->args[i];
        if (outcome->kernel->facts.objects[i].kind == OBJECT_VALUE && arg->kind == ARG_VALUE && parameter->layout)
            arguments[count++] =
                (struct argument){i, parameter->name, parameter->type, parameter->layout, arg->value, arg->size};
    }
    return count;
}

static bool is_same_place(const struct place *a, const struct place *b) {
    return a->line && a->line == b->line && a->column == b->column && a->text == b->text;
}

/* The first new finding of the kind that names the place. */
static struct found *first_at(struct found *all, size_t count, enum kind kind, const struct place *place) {
    for (struct found *each = all; each < all + count; each++)
        if (each->is_new && each->finding.kind == kind &&
            (is_same_place(&each->finding.access.place, place) || is_same_place(&each->finding.other.place, place)))
            return each;
    return NULL;
}

/* The report would count these only after it had shown the first, which so would lack part of its own launch. */
static void count_repeats_first(struct found *all, size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct finding *finding = &all[i].finding;
        struct found *first = all[i].is_new ? first_at(all, i, finding->kind, &finding->access.place) : NULL;
        if (!first || (finding->other.place.line && !first_at(all, i, finding->kind, &finding->other.place))) continue;
        first->finding.count += finding->count;
        first->finding.count_saturated |= finding->count_saturated;
        finding->is_counted = true;
    }
}

static void report_together(const struct outcome *outcome, struct found *all, size_t count) {
    struct argument *arguments = calloc(outcome->launch->kernel->arg_count + 1, sizeof *arguments);
    /* The names and lines of text that was lifted from SPIR-V are not the user's. */
    bool is_users = !build_is_lifted(outcome->launch->kernel->build);
    size_t argument_count = arguments && is_users ? list_arguments(outcome, arguments) : 0;
    for (struct found *each = all; each < all + count; each++) {
        each->is_new = launch_would_report(outcome->launch, &each->finding);
        if (!each->is_new) continue;
        note_extent(each, all, count);
        each->finding.arguments = arguments;
        each->finding.argument_count = argument_count;
    }
    json_t *explanations = is_users ? explanations_add(outcome, all, count) : NULL;
    groups_form(outcome, all, count);
    count_repeats_first(all, count);
    for (size_t i = 0; i < count; i++) launch_report(outcome->launch, &all[i].finding);
    json_decref(explanations);
    free(arguments);
}

void findings_report(const struct outcome *outcome) {
    const struct clsan_fault_entry *chosen[CLSAN_MOST_ENTRIES];
    size_t count = 0;
    for (size_t i = 0; i <= outcome->plan->entry_mask; i++) {
        const struct clsan_fault_entry *entry = &outcome_entries(outcome)[i];
        if (fault_is_sound(outcome, entry) && !fault_is_explained(outcome, entry)) chosen[count++] = entry;
    }
    qsort_r(chosen, count, sizeof(const struct clsan_fault_entry *), by_place, (void *)outcome);
    struct found *all = calloc(count + 1, sizeof *all);
    for (size_t i = 0; i < count; i++) {
        struct found found = {finding_of(outcome, chosen[i]), .entry = chosen[i]};
        if (all) all[i] = found;
        else launch_report(outcome->launch, &found.finding);
    }
    if (all) report_together(outcome, all, count);
    free(all);
}

void findings_report_certain(struct launch *launch, struct twin_kernel *kernel) {
    const struct outcome outcome = {.launch = launch, .kernel = kernel};
    for (size_t i = 0; kernel->facts.traits.has_certain_faults && i < kernel->facts.site_count; i++) {
        const struct site_facts *site = &kernel->facts.sites[i];
        if (!site->is_certain) continue;
        const struct twin_file *file = &kernel->rewritten->files[site->file];
        launch_report(launch, &(struct finding){.kind = (enum kind)site->check,
                                                .count = 1,
                                                .source = file->name ? NULL : file->text,
                                                .access = access_at(&outcome, site, AS_NONE),
                                                .name = kernel_string(kernel, site->name)});
    }
}
