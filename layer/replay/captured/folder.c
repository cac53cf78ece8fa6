/* Keeps a captured launch in a folder. The manifest is written last, so a folder that has one is whole. */
#include "common/files.h"
#include "layer/replay/captured/captured.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MANIFEST_LIMIT = 64 << 20 };

static const char byte_order_mark[] = "\xef\xbb\xbf";

static bool join(char path[PATH_MAX], const char *folder, const char *name) {
    errno = ENAMETOOLONG;
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

bool captured_write_file(const char *folder, const char *name, const void *bytes, size_t size,
                         struct trouble *trouble) {
    char path[PATH_MAX];
    bool has_place = join(path, folder, name) && file_make_parents(path, 0700);
    int file = has_place ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600) : -1;
    bool is_written = file >= 0 && descriptor_write(file, bytes, size);
    if (file >= 0 && close(file)) is_written = false;
    return is_written || trouble_is(trouble, "cannot write %s: %s", path, strerror(errno));
}

bool captured_write(const struct captured_launch *captured, const char *folder, struct trouble *trouble) {
    for (const struct file *file = captured->files; file; file = file->next)
        if (!captured_write_file(folder, file->name, file->bytes, file->size, trouble)) return false;
    char *text = json_dumps(captured->manifest, JSON_INDENT(1) | JSON_ENSURE_ASCII);
    bool is_written = text ? captured_write_file(folder, CAPTURED_MANIFEST, text, strlen(text), trouble)
                           : trouble_is(trouble, "%s", strerror(ENOMEM));
    free(text);
    return is_written;
}

static char *read_file(const char *folder, const char *name, size_t limit, size_t *size, struct trouble *trouble) {
    char path[PATH_MAX], *bytes = join(path, folder, name) ? file_read(path, limit, size) : NULL;
    if (!bytes) trouble_is(trouble, "cannot read %s: %s", name, strerror(errno));
    return bytes;
}

bool captured_read_file(struct captured_launch *captured, const char *folder, const json_t *entry, const char *key,
                        struct trouble *trouble) {
    const char *name = get_text(entry, key);
    if (!*name || strchr(name, '/') || strlen(name) >= FILE_NAME_SIZE)
        return trouble_is(trouble, CAPTURED_MANIFEST " names a file that is not in its folder");
    size_t size = 0;
    char *bytes = read_file(folder, name, SSIZE_MAX, &size, trouble);
    if (!bytes) return false;
    bool is_added = file_add(&captured->files, name, bytes, size) != NULL;
    free(bytes);
    if (has_field(entry, "size") && get_number(entry, "size") != (int64_t)size)
        return trouble_is(trouble, "%s has %zu bytes, not the size that " CAPTURED_MANIFEST " gives", name, size);
    return is_added || trouble_is(trouble, "%s", strerror(ENOMEM));
}

bool captured_read(struct captured_launch *captured, const char *folder, struct trouble *trouble) {
    size_t size = 0;
    char *text = read_file(folder, CAPTURED_MANIFEST, MANIFEST_LIMIT, &size, trouble);
    if (!text) return false;
    size_t skipped = strncmp(text, byte_order_mark, strlen(byte_order_mark)) ? 0 : strlen(byte_order_mark);
    json_error_t error;
    captured->manifest = json_loadb(text + skipped, size - skipped, 0, &error);
    free(text);
    if (!captured->manifest) return trouble_is(trouble, CAPTURED_MANIFEST ":%d: %s", error.line, error.text);
    if (get_number(captured->manifest, "format") != CAPTURED_FORMAT)
        return trouble_is(trouble, CAPTURED_MANIFEST " is not in format %d", CAPTURED_FORMAT);
    for (const char *const *key = (const char *const[]){"units", "memory", NULL}; *key; key++) {
        const json_t *entries = json_object_get(captured->manifest, *key);
        for (size_t i = 0; i < json_array_size(entries); i++)
            if (!captured_read_file(captured, folder, json_array_get(entries, i), "file", trouble)) return false;
    }
    return true;
}
