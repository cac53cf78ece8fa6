#include "layer/twin/findings.h"

#include "common/options.h"
#include "layer/twin/partner.h"

enum { MANY_HITS = 4, USUAL_GROUP = 256 };

/* With no default, so that a new fault without a kind does not compile. */
static enum kind kind_of(const struct outcome *outcome, const struct clsan_record *record) {
    switch (record_fault(record)) {
    case CLSAN_FAULT_BOUNDS: return KIND_OUT_OF_BOUNDS;
    case CLSAN_FAULT_ALIGNMENT: return KIND_MISALIGNED_ACCESS;
    case CLSAN_FAULT_FLAGS: return KIND_ACCESS_FLAGS;
    case CLSAN_FAULT_UNWRITTEN: return KIND_UNINITIALIZED_READ;
    case CLSAN_FAULT_RACE: return KIND_DATA_RACE;
    case CLSAN_FAULT_SAME_VALUE: return KIND_SAME_VALUE_RACE;
    case CLSAN_FAULT_MISSING_FENCE: return KIND_MISSING_FENCE;
    case CLSAN_FAULT_LANES: return KIND_VECTOR_LANE_SHARING;
    case CLSAN_FAULT_DIVERGENCE: return KIND_BARRIER_DIVERGENCE;
    case CLSAN_FAULT_VALUE: return (enum kind)outcome->kernel->facts.sites[record_site(record)].check;
    case CLSAN_FAULT_NONE:
    case CLSAN_FAULTS: break;
    }
    return KIND_COUNT;
}

static bool is_race(const struct clsan_record *record) {
    return record_fault(record) >= CLSAN_FAULT_RACE && record_fault(record) <= CLSAN_FAULT_LANES;
}

/* A wild store of an unchecked kernel's could have left anything here. */
static bool is_sound(const struct outcome *outcome, const struct clsan_record *record) {
    return record_fault(record) && record_fault(record) < CLSAN_FAULTS &&
           record_site(record) < outcome->kernel->facts.site_count;
}

static const struct site_facts *site_at(const struct outcome *outcome, uint64_t index) {
    return index < outcome->kernel->facts.site_count ? &outcome->kernel->facts.sites[index] : NULL;
}

static struct place place_of(const struct outcome *outcome, const struct site_facts *site) {
    const struct twin_file *file = &outcome->kernel->rewritten->files[site->file];
    return (struct place){file->name, file->text, (unsigned)site->line, (unsigned)site->column, (unsigned)site->width};
}

static enum operation operation_at(const struct site_facts *site) {
    switch ((enum site_kind)site->kind) {
    case SITE_ATOMIC: return OPERATION_ATOMIC;
    case SITE_BARRIER: return OPERATION_BARRIER;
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
                           .by_async_copy = site->is_async_copy};
}

static const struct surveyed *surveyed_of(const struct outcome *outcome, const struct clsan_record *record) {
    size_t shared = shared_count(&outcome->kernel->facts);
    size_t index =
        record->object < CLSAN_FIRST_INDIRECT ? record->object : record->object - CLSAN_FIRST_INDIRECT + shared;
    bool is_listed = record->object < CLSAN_FIRST_INDIRECT ? index < shared : index < outcome->survey->count;
    return is_listed ? &outcome->survey->objects[index] : NULL;
}

static enum address_space describe_subject(const struct outcome *outcome, const struct clsan_record *record,
                                           struct finding *finding) {
    const struct kernel_facts *facts = &outcome->kernel->facts;
    const struct object_facts *object = record->object < facts->object_count ? &facts->objects[record->object] : NULL;
    const struct surveyed *surveyed = surveyed_of(outcome, record);
    if (!object && !surveyed) return AS_NONE;
    bool is_argument = record->object < facts->traits.parameter_count;
    finding->has_subject = finding->has_offset = true;
    finding->offset = (int64_t)record->offset;
    finding->subject = (struct subject){.name = object ? kernel_string(outcome->kernel, object->name) : NULL,
                                        .arg = is_argument ? (int)record->object : -1,
                                        .has_size = true,
                                        .size = surveyed ? surveyed->size : (uint64_t)object->size};
    if (!surveyed) return (enum address_space)object->space;
    finding->subject.is_null = is_argument && !surveyed->memory && surveyed->space != AS_LOCAL;
    finding->subject.is_sub_buffer =
        surveyed->memory && surveyed->memory->kind == MEMORY_BUFFER && surveyed->memory->parent;
    if (!object || object->kind != OBJECT_IMAGE || !surveyed->memory) return surveyed->space;
    finding->has_offset = false;
    for (size_t i = 0; i < 3; i++) finding->subject.extent[i] = surveyed->memory->extent[i];
    finding->coordinate[0] = (int64_t)record->offset;
    finding->coordinate[1] = (int32_t)record->extra;
    finding->coordinate[2] = (int32_t)(record->extra >> 32);
    return AS_NONE;
}

static void describe_span(const struct clsan_record *record, struct finding *finding) {
    finding->span[0] = (int32_t)(~record->below ^ 0x80000000U);
    finding->span[1] = (int32_t)(record->above ^ 0x80000000U);
    finding->has_span = finding->has_offset && finding->span[0] > INT32_MIN && finding->span[1] < INT32_MAX;
    finding->span[1] += (int64_t)finding->access.size;
}

static enum cause overrun_cause(const struct launch *launch, const struct finding *finding) {
    uint64_t size = finding->subject.size, needed = (uint64_t)finding->span[1], width = finding->access.size;
    if (!finding->has_span || finding->span[0] < 0 || !size || finding->access.space == SPACE_PRIVATE)
        return CAUSE_NONE;
    if ((uint64_t)finding->span[0] > size + width) return CAUSE_NONE;
    if (needed == 2 * size) return CAUSE_HALF_SIZE;
    /* The last access to a float3 may be to any of its three components. */
    if (size % 12 == 0 && needed <= size / 3 * 4 && needed + 12 >= size / 3 * 4 && needed > size + 12)
        return CAUSE_THREE_QUARTERS;
    uint64_t items = launch->global_size[0] * launch->global_size[1] * launch->global_size[2], each = needed / items;
    uint64_t group = launch->local_size[0] ? launch->local_size[0] : USUAL_GROUP;
    bool is_rounded =
        each && needed % items == 0 && size % each == 0 && items == launch->global_size[0] && items % group == 0;
    return is_rounded && finding->access.space == SPACE_GLOBAL && items - size / each < group && items - size / each > 1
               ? CAUSE_ROUNDED_UP
               : CAUSE_NONE;
}

static bool reaches(const struct outcome *outcome, const struct site_facts *site, uint object) {
    for (word i = 0; i < site->target_count; i++)
        if (outcome->kernel->facts.targets[site->first_target + i] == object) return true;
    return site->looks_up;
}

static void describe_race(const struct outcome *outcome, const struct clsan_record *record, enum address_space space,
                          struct finding *finding) {
    struct partner partner = partner_of(outcome, record);
    finding->relation = partner.relation;
    finding->kernel_uses_atomics = outcome->kernel->facts.traits.uses_atomics;
    if (partner.site) finding->other = access_at(outcome, partner.site, space);
    finding->other.has_global_id = partner.has_global_id;
    memcpy(finding->other.global_id, partner.global_id, sizeof partner.global_id);
    const struct site_facts *barrier = site_at(outcome, record->detail >> CLSAN_DETAIL_BITS);
    if (finding->kind == KIND_MISSING_FENCE && barrier) finding->barrier = place_of(outcome, barrier);
    bool is_one_slot = finding->has_span && (uint64_t)(finding->span[1] - finding->span[0]) == finding->access.size;
    if (partner.site && !reaches(outcome, partner.site, record->object)) finding->cause = CAUSE_ALIASED_ARGUMENTS;
    else if (is_one_slot && finding->count >= MANY_HITS * finding->access.size / 4 && finding->count >= MANY_HITS)
        finding->cause = CAUSE_ONE_SLOT;
}

static bool same_family(const struct outcome *outcome, const struct clsan_record *a, const struct clsan_record *b) {
    const struct surveyed *first = surveyed_of(outcome, a), *second = surveyed_of(outcome, b);
    return first && second && first->family == second->family;
}

/* Whether `other` makes the record needless or doubtful. What a race leaves in memory and in its cell depends on the
 * schedule, and would make the list of findings do so too. */
static bool is_explained_by(const struct outcome *outcome, const struct clsan_record *record,
                            const struct clsan_record *other) {
    if (other == record || !is_sound(outcome, other) || !is_race(other) || !same_family(outcome, record, other))
        return false;
    if (!(options()->checks & KIND_BIT(kind_of(outcome, other)))) return false;
    if (record_fault(record) == CLSAN_FAULT_UNWRITTEN)
        return record_fault(other) == CLSAN_FAULT_RACE || record_fault(other) == CLSAN_FAULT_MISSING_FENCE;
    const struct site_facts *site = site_at(outcome, record_site(record)),
                            *others_partner = partner_of(outcome, other).site;
    if (!site->writes && !partner_of(outcome, record).site && others_partner) return true;
    bool is_milder = record_fault(record) != CLSAN_FAULT_RACE && record_fault(other) == CLSAN_FAULT_RACE;
    return is_milder && (record_site(other) == record_site(record) || others_partner == site);
}

static bool is_explained(const struct outcome *outcome, const struct clsan_record *record) {
    for (size_t i = 0;
         (is_race(record) || record_fault(record) == CLSAN_FAULT_UNWRITTEN) && i <= outcome->plan->record_mask; i++)
        if (is_explained_by(outcome, record, &outcome_records(outcome)[i])) return true;
    return false;
}

/* An update such as += is described as a write, unless its read is the half at fault. */
static bool faults_as_read(const struct outcome *outcome, const struct clsan_record *record,
                           const struct site_facts *site) {
    const struct surveyed *surveyed = surveyed_of(outcome, record);
    if (!site->reads || site->kind == SITE_ATOMIC) return false;
    if (record_fault(record) == CLSAN_FAULT_FLAGS) return surveyed && surveyed->flags & CLSAN_NO_READS;
    return record_fault(record) == CLSAN_FAULT_UNWRITTEN;
}

static void report_record(const struct outcome *outcome, const struct clsan_record *record) {
    const struct site_facts *site = site_at(outcome, record_site(record));
    struct finding finding = {
        .kind = kind_of(outcome, record), .count = record->count, .alignment = (unsigned)site->alignment};
    const struct twin_file *file = &outcome->kernel->rewritten->files[site->file];
    if (!file->name) finding.source = file->text;
    finding.count_saturated = finding.count >= CLSAN_MOST_COUNTED;
    if (finding.count_saturated) finding.count = CLSAN_MOST_COUNTED;
    for (size_t i = 0; i < 3; i++) finding.local_size[i] = outcome->results->local_size[i];
    enum address_space space = describe_subject(outcome, record, &finding);
    finding.access = access_at(outcome, site, space);
    if (faults_as_read(outcome, record, site)) finding.access.operation = OPERATION_READ;
    finding.access.has_global_id = !site->is_async_copy;
    record_global_id(outcome, record, finding.access.global_id);
    describe_span(record, &finding);
    if (is_race(record)) describe_race(outcome, record, space, &finding);
    if (finding.kind == KIND_OUT_OF_BOUNDS) finding.cause = overrun_cause(outcome->launch, &finding);
    finding.value = (int64_t)record->offset;
    finding.range[0] = site->least;
    finding.range[1] = site->most;
    if (finding.kind == KIND_BARRIER_DIVERGENCE && record->extra != CLSAN_AT_EXIT &&
        site_at(outcome, record->extra & CLSAN_SITE_MASK))
        finding.other = access_at(outcome, site_at(outcome, record->extra & CLSAN_SITE_MASK), AS_NONE);
    launch_report(outcome->launch, &finding);
}

/* In the order of the source, with a race's better described records first. */
static int by_place(const void *a, const void *b, void *data) {
    const struct outcome *outcome = data;
    uint64_t ranks[2];
    for (size_t i = 0; i < 2; i++) {
        const struct clsan_record *record = *(const struct clsan_record *const *)(i ? b : a);
        const struct site_facts *site = site_at(outcome, record_site(record));
        ranks[i] = (uint64_t)site->line << 32 | (record->key & ~15U) | record_fault(record);
    }
    return (ranks[0] > ranks[1]) - (ranks[0] < ranks[1]);
}

void findings_report(const struct outcome *outcome) {
    const struct clsan_record *chosen[CLSAN_MOST_RECORDS];
    size_t count = 0;
    for (size_t i = 0; i <= outcome->plan->record_mask; i++) {
        const struct clsan_record *record = &outcome_records(outcome)[i];
        if (is_sound(outcome, record) && !is_explained(outcome, record)) chosen[count++] = record;
    }
    qsort_r(chosen, count, sizeof(const struct clsan_record *), by_place, (void *)outcome);
    for (size_t i = 0; i < count; i++) report_record(outcome, chosen[i]);
}
