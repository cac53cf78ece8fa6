#include "shims/hashcat.h"

#include "common/own_caches.h"
#include "shims/hashcat_binaries.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { LEAST_ROOM = 256 << 20 };

static const char variable[] = "XDG_CACHE_HOME";
static atomic_bool is_moved;
static const char *users_value;

/* hashcat stops if it cannot save a binary. */
static bool takes_binaries(const char *folder) {
    struct statvfs disk;
    return !access(folder, W_OK | X_OK) && !statvfs(folder, &disk) && disk.f_bavail * disk.f_frsize >= LEAST_ROOM;
}

__attribute__((constructor)) static void move_cache(void) {
    const char *folder = getenv(OWN_CACHES_VARIABLE);
    if (!folder || strcmp(program_invocation_short_name, "hashcat") != 0) return;
    int cause = errno;
    /* The strings that a process starts with are never freed. */
    users_value = getenv(variable);
    char lasting[PATH_MAX];
    if (hashcat_prepare_binaries(lasting) && takes_binaries(lasting)) folder = lasting;
    is_moved = takes_binaries(folder) && !setenv(variable, folder, 1);
    errno = cause;
}

void hashcat_restore_environment(void) {
    if (!atomic_exchange(&is_moved, false)) return;
    if (users_value) setenv(variable, users_value, 1);
    else unsetenv(variable);
}
