/* The wording of replay-mismatch, and the fields that hold its values. */
#include "common/scalars.h"
#include "report/wording.h"

#include <inttypes.h>

struct phrase phrase_value(char letter, uint64_t bits) {
    if (scalar_is_real(letter))
        return phrase("%.*g", letter == 'd' ? 17 : letter == 'f' ? 9 : 5, scalar_real(letter, bits));
    return scalar_is_signed(letter) ? phrase("%" PRId64, (int64_t)bits) : phrase("%" PRIu64, bits);
}

static void describe_mismatch(json_t *record, const struct mismatch *mismatch) {
    json_t *described = put_object(record, "mismatch");
    put_text(described, "type", mismatch->type);
    put_text(described, "own", phrase_value(mismatch->letter, mismatch->own).text);
    put_text(described, "reference", phrase_value(mismatch->letter, mismatch->reference).text);
    put_text(described, "device", mismatch->device);
    if (mismatch->is_of_twin) json_object_set_new(described, "twin", json_true());
    put_number(described, "values", (int64_t)mismatch->values);
    put_number(described, "range_count", (int64_t)mismatch->range_count);
    for (size_t i = 0; i < mismatch->range_count && i < MISMATCH_RANGES; i++)
        put_item(described, "ranges",
                 json_pack("[II]", (json_int_t)mismatch->ranges[i][0], (json_int_t)mismatch->ranges[i][1]));
}

static void say_ranges(json_t *record, const struct mismatch *mismatch) {
    json_auto_t *line = json_object();
    for (size_t i = 0; i < mismatch->range_count && i < MISMATCH_RANGES; i++)
        say(line, "text", "%s%" PRIu64 "..%" PRIu64, i ? ", " : "", mismatch->ranges[i][0], mismatch->ranges[i][1] - 1);
    if (mismatch->range_count > MISMATCH_RANGES)
        say(line, "text", " and %s", phrase_count(mismatch->range_count - MISMATCH_RANGES, "more range").text);
    say_detail(record, "%s in all, in bytes %s", phrase_count(mismatch->values, "different value").text,
               get_text(line, "text"));
}

static void word_twin_mismatch(json_t *record, const struct mismatch *mismatch) {
    say(record, "message", "clsan's instrumented kernel, but %s in the program's own build",
        phrase_value(mismatch->letter, mismatch->reference).text);
    say(record, "why",
        "The instrumented kernel must compute what the original does, and the program got its results. Either clsan or "
        "the driver's compiler is wrong, or the kernel relies on something undefined.");
    say(record, "fix",
        "If the kernel sets all its private variables and overflows no int, report this to clsan's maintainers, with "
        "what --save-launch=DIR and --dump=DIR write. Until then, leave the kernel out with --skip-kernel.");
}

void word_replay_mismatch(json_t *record, const struct finding *finding) {
    const struct mismatch *mismatch = finding->mismatch;
    describe_mismatch(record, mismatch);
    uint64_t first = mismatch->ranges[0][0];
    if (mismatch->element_size > scalar_size(mismatch->letter))
        say(record, "message", "the value at byte %" PRIu64 " of ", first % mismatch->element_size);
    say(record, "message", "element %" PRIu64 " of %s (%s) is %s in ", first / mismatch->element_size,
        phrase_subject(finding).text, mismatch->type, phrase_value(mismatch->letter, mismatch->own).text);
    say_ranges(record, mismatch);
    if (mismatch->is_of_twin) {
        word_twin_mismatch(record, mismatch);
        return;
    }
    say(record, "message", "the program's own build, but %s %s%s",
        phrase_value(mismatch->letter, mismatch->reference).text, mismatch->device ? "on " : "with -cl-opt-disable",
        mismatch->device ? mismatch->device : "");
    say(record, "why",
        "The same source on the same inputs gave two results, and clsan found no other fault in the launch. Either a "
        "compiler is wrong, or the kernel relies on something undefined.");
    if (mismatch->own_is_input) say(record, "why", " The program's own build left this value as it was.");
    say(record, "fix",
        "Look for an int that overflows, a private variable that is not set, or a cast between pointer types. If there "
        "is none, --save-launch=DIR writes a reproducer for the driver's vendor.");
}
