/* hashcat does not notice that a kernel's source has changed, and clsan's copy of the included files is for one
 * environment. So each state of those has its own folder. */
#include "shims/hashcat_binaries.h"

#include "common/files.h"
#include "layer/objects/binaries.h"
#include "layer/objects/target.h"

#include <fcntl.h>
#include <glob.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { UNUSED_SECONDS = 7 * 24 * 60 * 60, LARGEST_BINARY = 1 << 30 };

/* Returns whether anything matched. */
static bool each_match(const char *folder, const char *pattern, void (*visit)(const char *path, void *data),
                       void *data) {
    char whole[PATH_MAX];
    glob_t found = {0};
    bool has_any = !strpbrk(folder, "*?[\\") && snprintf(whole, sizeof whole, "%s%s", folder, pattern) < PATH_MAX &&
                   !glob(whole, 0, NULL, &found);
    for (size_t i = 0; has_any && i < found.gl_pathc; i++) visit(found.gl_pathv[i], data);
    globfree(&found);
    return has_any;
}

static void identify(const char *path, void *key) {
    struct stat file = {0};
    (void)stat(path, &file);
    digest_add_text(key, path);
    digest_add(key, (int64_t[]){file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec}, 3 * sizeof(int64_t));
}

static void remove_unless_known(const char *path, void *unused) {
    size_t size = 0;
    char *binary = file_read(path, LARGEST_BINARY, &size);
    if (!binary || !binary_has_snapshots((const unsigned char *)binary, size)) unlink(path);
    free(binary);
    (void)unused;
}

static void remove_one(const char *path, void *unused) {
    (void)remove(path);
    (void)unused;
}

static void remove_if_unused(const char *folder, void *unused) {
    struct stat status;
    if (lstat(folder, &status) || !S_ISDIR(status.st_mode) || time(NULL) - status.st_mtime < UNUSED_SECONDS) return;
    for (const char *const *level = (const char *[]){"/hashcat/kernels/*", "/hashcat/*", "/hashcat", "", NULL}; *level;
         level++)
        each_match(folder, *level, remove_one, unused);
}

bool hashcat_prepare_binaries(char folder[PATH_MAX]) {
    char path[PATH_MAX];
    struct digest key = target_environment();
    if (!realpath("/proc/self/exe", path)) return false;
    identify(path, &key);
    *strrchr(path, '/') = '\0';
    if (!each_match(path, "/../share/hashcat/OpenCL/*", identify, &key) ||
        !cache_path(folder, "hashcat", key, ".clsan-binaries") || strpbrk(folder, "*?[\\") ||
        !file_make_parents(folder, 0700))
        return false;
    struct stat status;
    (void)mkdir(folder, 0700);
    if (lstat(folder, &status) || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
        utimensat(AT_FDCWD, folder, NULL, 0))
        return false;
    each_match(folder, "/hashcat/kernels/*", remove_unless_known, NULL);
    each_match(folder, "/../hashcat-*.clsan-binaries", remove_if_unused, NULL);
    return true;
}
