#include "common/kinds.h"

#include <string.h>
#include <strings.h>

enum { WARNING, ERROR };

static const struct {
    const char *name;
    bool is_error;
    const char *meaning;
} kinds[KIND_COUNT] = {
#define KIND(constant, symbol, name, severity, state, where, meaning) {name, severity, meaning},
#include "common/kinds.def"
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
