/* Does what its argument spells: `r` takes a lock of a rewritten kernel, `h` a later one, `l` and `m` two leaves, `c`
 * the collectors', a capital drops the same, and `b` begins a build. */
#include "common/locks.h"

#include <ctype.h>
#include <string.h>

int main(int count, char **args) {
    static const char letters[] = "crhlm";
    static struct lock locks[] = {LOCK(LOCK_COLLECTING), LOCK(LOCK_REWRITTEN), LOCK(LOCK_HIDDEN), LOCK(LOCK_ORDER),
                                  LOCK(LOCK_REPORT)};
    for (const char *step = count > 1 ? args[1] : ""; *step; step++) {
        const char *letter = strchr(letters, tolower(*step));
        if (!letter) locks_check_before_build();
        else if (islower(*step)) lock_take(&locks[letter - letters]);
        else lock_drop(&locks[letter - letters]);
    }
    return 0;
}
