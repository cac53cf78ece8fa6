/* The table of kinds: each one's name, severity and meaning. */
#include "common/kinds.h"

#include <string.h>
#include <strings.h>

static const struct {
    const char *name;
    bool is_error;
    const char *meaning;
} kinds[KIND_COUNT] = {
    [KIND_OUT_OF_BOUNDS] = {"out-of-bounds", true, "An access outside the buffer, array or image it is meant for"},
    [KIND_DATA_RACE] = {"data-race", true, "Two work-items touch one byte, one writing, with nothing to order them"},
    [KIND_SAME_VALUE_RACE] = {"same-value-race", false, "A race of plain stores that all store the same bytes"},
    [KIND_MISSING_FENCE] = {"missing-fence", false, "A race across a barrier whose flags do not name that memory"},
    [KIND_VECTOR_LANE_SHARING] = {"vector-lane-sharing", true, "Work-items store to different parts of one vector"},
    [KIND_BARRIER_DIVERGENCE] = {"barrier-divergence", true, "A group's work-items do not all reach the same barrier"},
    [KIND_ACCESS_FLAGS] = {"access-flags", true, "A write to a read-only buffer, or a read of a write-only one"},
    [KIND_MISALIGNED_ACCESS] = {"misaligned-access", true, "A pointer is used at an address that its type forbids"},
    [KIND_UNINITIALIZED_READ] = {"uninitialized-read", false, "A read of global or local bytes that nothing wrote"},
    [KIND_SHIFT_WRAPS] = {"shift-wraps", false, "A shift count that is not below the operand's width"},
    [KIND_BAD_TRANSFER] = {"bad-transfer", true, "A read, write, copy, fill or map outside its buffer or onto itself"},
    [KIND_COMMAND_RACE] = {"command-race", true, "Two commands, or one and the host, use the same bytes unordered"},
    [KIND_USE_AFTER_RELEASE] = {"use-after-release", true, "A command uses a released buffer or a freed allocation"},
    [KIND_REPLAY_MISMATCH] = {"replay-mismatch", true, "A launch with no other finding differs when it is replayed"},
};

const char *kind_name(enum kind kind) { return kinds[kind].name; }
bool kind_is_error(enum kind kind) { return kinds[kind].is_error; }
const char *kind_meaning(enum kind kind) { return kinds[kind].meaning; }

enum kind kind_named(const char *name, size_t length) {
    enum kind kind = 0;
    while (kind < KIND_COUNT &&
           (strlen(kinds[kind].name) != length || strncasecmp(kinds[kind].name, name, length) != 0))
        kind++;
    return kind;
}

const char *kinds_parse(const char *list, kind_set *set) {
    *set = 0;
    while (*(list += strspn(list, ", "))) {
        size_t length = strcspn(list, ", ");
        enum kind kind = kind_named(list, length);
        if (kind < KIND_COUNT) *set |= KIND_BIT(kind);
        else if (length == 3 && !strncasecmp(list, "all", length)) *set = KINDS_ALL;
        else return list;
        list += length;
    }
    return NULL;
}
