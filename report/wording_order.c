/* The wording of races between work-items. */
#include "report/wording.h"

#include <inttypes.h>
#include <string.h>

static const char *fence_flag(const struct finding *finding) {
    if (finding->access.space == SPACE_IMAGE) return "CLK_IMAGE_MEM_FENCE";
    return finding->access.space == SPACE_LOCAL ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
}

static bool either_is(const struct finding *finding, enum operation operation) {
    return finding->access.operation == operation || finding->other.operation == operation;
}

static struct phrase first(const struct finding *finding) {
    return phrase_who(finding, &finding->access, "a work-item");
}

static struct phrase second(const struct finding *finding) {
    return phrase_who(finding, &finding->other, "another work-item");
}

static void say_clash(json_t *record, const struct finding *finding) {
    say(record, "message", "%s %s %s of %s that %s %s%s", first(finding).text, phrase_verb(&finding->access),
        finding->access.space == SPACE_IMAGE ? "a pixel" : "bytes", phrase_subject(finding).text, second(finding).text,
        finding->access.operation == finding->other.operation ? "also " : "", phrase_verb(&finding->other));
}

static bool at_one_place(const struct finding *finding) {
    const struct place *here = &finding->access.place, *there = &finding->other.place;
    return here->line == there->line && here->column == there->column && here->text == there->text;
}

static bool have_same_calls(const json_t *record) {
    const json_t *one = json_object_get(json_object_get(record, "access"), "calls"),
                 *two = json_object_get(json_object_get(record, "other"), "calls");
    return one == two || json_equal(one, two);
}

static void note_other_side(json_t *record, const struct finding *finding) {
    static const char *const relations[] = {[RELATION_UNKNOWN] = "",
                                            [RELATION_SAME_GROUP] = "; the two are in one work-group",
                                            [RELATION_DIFFERENT_GROUPS] = "; the two are in different work-groups"};
    bool is_misaddressed = finding->blame.told != NULL;
    struct phrase relation =
        phrase("%s%s", relations[finding->relation],
               finding->relation == RELATION_DIFFERENT_GROUPS && !is_misaddressed ? ", which no barrier orders" : "");
    if (finding->access.space == SPACE_IMAGE)
        say_detail(record, "the pixel is at (%" PRId64 ",%" PRId64 ",%" PRId64 ")", finding->coordinate[0],
                   finding->coordinate[1], finding->coordinate[2]);
    if (finding->other.place.line && at_one_place(finding))
        say_detail(record, "both accesses are made here%s", relation.text);
    else if (finding->other.place.line)
        say_note(record, &finding->other.place, "%s %s them here%s", second(finding).text, phrase_verb(&finding->other),
                 relation.text);
    else if (finding->relation) say_detail(record, "%s", relation.text + 2);
    if (!have_same_calls(record)) say_calls(record, "other");
}

/* What keeps a barrier from standing between the two accesses: see the rewriter's barrier_obstacle. */
static const char *joined_by(const json_t *record) {
    const json_t *access = json_object_get(record, "access");
    return get_text(has_field(access, "joined_by") ? access : json_object_get(record, "other"), "joined_by");
}

/* A barrier orders only the work-items of one group, and cannot stand between an access and itself. */
static bool may_lack_barrier(const json_t *record, const struct finding *finding) {
    return finding->relation == RELATION_SAME_GROUP && !(at_one_place(finding) && have_same_calls(record)) &&
           !*joined_by(record);
}

static void say_consequence(json_t *record, const struct finding *finding) {
    say(record, "why",
        "Work-items run at the same time and in no fixed order, so %s, and can change from run to run "
        "and from device to device.",
        either_is(finding, OPERATION_READ) ? "whether the read sees the old value or the new one is luck"
                                           : "which value stays there is luck");
}

static void say_race_repair(json_t *record, const struct finding *finding) {
    if (finding->access.by_async_copy || finding->other.by_async_copy) {
        say(record, "why", " An asynchronous copy uses its bytes from the call until wait_group_events.");
        say(record, "fix",
            "Call wait_group_events before these bytes are used, and put barrier(%s) between earlier "
            "uses and the copy.",
            fence_flag(finding));
    } else if (finding->cause == CAUSE_ALIASED_ARGUMENTS) {
        say(record, "message", ": two arguments share this memory");
        say(record, "fix",
            "The host passed one buffer, or overlapping parts of one, for two arguments. Give the "
            "kernel a separate buffer for its output.");
    } else if (finding->has_narrow_scope) {
        say(record, "why", " An atomic whose scope is the work-group is atomic only within that group.");
        say(record, "fix", "Give both atomics memory_scope_device.");
    } else if (finding->access.space == SPACE_IMAGE) {
        say(record, "fix",
            "Correct the coordinates so that each work-item has its own pixels, or write to another image than is "
            "read.");
    } else if (either_is(finding, OPERATION_ATOMIC)) {
        say(record, "why", " An atomic is safe only against other atomics.");
        say(record, "fix", "Make the plain access atomic too, or %s.",
            !may_lack_barrier(record, finding) ? "move it to an earlier or later launch"
                                               : phrase("put barrier(%s) between the two", fence_flag(finding)).text);
    } else if (finding->cause == CAUSE_ONE_SLOT && !finding->blame.told) {
        say(record, "message", ": many work-items hit this one slot");
        say(record, "fix",
            "To count or sum, use an atomic such as atomic_add. To keep every result, give each "
            "work-item its own slot, for example 'slot = atomic_inc(counter)'. If one value is enough, "
            "let a single work-item write it.");
        if (may_lack_barrier(record, finding) && either_is(finding, OPERATION_READ))
            say(record, "fix", " If one writes it for its group to read, put barrier(%s) between the two.",
                fence_flag(finding));
    } else if (finding->relation == RELATION_SAME_GROUP && either_is(finding, OPERATION_READ) &&
               !strcmp(joined_by(record), "statement")) {
        say(record, "fix",
            "If the two were not meant to share these bytes, correct the index or the test that lets them get here. "
            "Otherwise "
            "read into a variable, call barrier(%s), and only then store.",
            fence_flag(finding));
    } else if (!may_lack_barrier(record, finding)) {
        say(record, "fix", "%s",
            either_is(finding, OPERATION_READ)
                ? "If the two were not meant to share these bytes, correct the index. Otherwise read from one buffer "
                  "and write to another, split the kernel into two launches, or update the value with an atomic."
                : "Correct the index so that each work-item writes its own bytes, or combine the values with an "
                  "atomic.");
    } else
        say(record, "fix",
            "Put barrier(%s) between the two accesses, where every work-item of the group reaches it. If the two "
            "were not meant to share these bytes, correct the index.",
            fence_flag(finding));
}

void word_data_race(json_t *record, const struct finding *finding) {
    say_clash(record, finding);
    note_other_side(record, finding);
    say_consequence(record, finding);
    say_race_repair(record, finding);
    if (!finding->kernel_uses_atomics || either_is(finding, OPERATION_ATOMIC)) return;
    if (finding->kernel_has_narrow_fences && finding->relation == RELATION_DIFFERENT_GROUPS)
        say(record, "fix",
            " If a lock or a flag is meant to order them, give its fences and atomics memory_scope_device: a "
            "work-group's "
            "scope orders nothing between groups.");
    else
        say(record, "fix",
            " If an atomic is meant to hand these bytes over, as a lock or a counter does, both sides must use the "
            "same "
            "one, with mem_fence(%s) before it on one side and after it on the other.",
            fence_flag(finding));
}

void word_same_value_race(json_t *record, const struct finding *finding) {
    say(record, "message", "%s and %s store the same value to the same bytes of %s", first(finding).text,
        second(finding).text, phrase_subject(finding).text);
    note_other_side(record, finding);
    say(record, "why",
        "Nothing orders the stores. That is harmless on today's devices while the values agree, but "
        "OpenCL leaves it undefined, and results become luck as soon as they differ.");
    say(record, "fix",
        "Let one work-item do the store, or use atomic_xchg. If it is meant, as for a flag, add the "
        "comment '// clsan: ignore same-value-race' to the line.");
}

void word_missing_fence(json_t *record, const struct finding *finding) {
    const char *flag = fence_flag(finding), *space = finding->access.space == SPACE_LOCAL ? "local" : "global";
    struct phrase barrier =
        finding->barrier.line ? phrase("the barrier on line %u", finding->barrier.line) : phrase("the barrier");
    say_clash(record, finding);
    say(record, "message", ", and %s between them lacks %s", barrier.text, flag);
    note_other_side(record, finding);
    if (finding->barrier.line) say_note(record, &finding->barrier, "this barrier does not order %s memory", space);
    say(record, "why",
        "A barrier makes the work-items wait for each other, but they see each other's writes only in "
        "the memory that its flags name.");
    say(record, "fix",
        "Add %s to the flags of %s; to order both kinds of memory, write "
        "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE).",
        flag, barrier.text);
}

void word_vector_lane_sharing(json_t *record, const struct finding *finding) {
    say(record, "message",
        "%s and %s store to different components of one vector in %s, and one store can undo the other",
        first(finding).text, second(finding).text, phrase_subject(finding).text);
    note_other_side(record, finding);
    say(record, "why",
        "A compiler may turn a store to one component into a load, a change and a store of the whole "
        "vector, as NVIDIA's does. The slower work-item then writes the other's old value back.");
    say(record, "fix",
        "Store through a pointer to the scalar type, as in '((__%s int *)v)[2 * i + lane] = x' for an "
        "int2, or let one work-item write the whole vector.",
        finding->access.space == SPACE_LOCAL ? "local" : "global");
}
