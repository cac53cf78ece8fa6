#include "cli/compare/recorded.h"

#include "cli/base/complain.h"
#include "layer/replay/captured/addresses.h"

#include <string.h>

static int in_natural_order(const void *a, const void *b) { return strverscmp(*(char *const *)a, *(char *const *)b); }

GPtrArray *recorded_list(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing) give_up("cannot open %s: %s", folder, g_strerror(errno));
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) g_ptr_array_add(names, g_strdup(name));
    }
    g_ptr_array_sort(names, in_natural_order);
    return names;
}

static const struct file *file_named(const struct recorded *launch, const char *name) {
    const struct file *file = launch->captured.files;
    while (file && strcmp(file->name, name) != 0) file = file->next;
    return file;
}

void recorded_read(struct recorded *launch) {
    struct trouble trouble;
    if (!captured_read(&launch->captured, launch->folder, &trouble)) give_up("%s: %s", launch->folder, trouble.text);
    const json_t *memory = json_object_get(launch->captured.manifest, "memory");
    for (size_t i = 0; i < json_array_size(memory); i++)
        if (!captured_read_file(&launch->captured, launch->folder, json_array_get(memory, i), "result", &trouble))
            give_up("%s: %s", launch->folder, trouble.text);
    g_autofree struct moves *moves = moves_of(memory);
    for (struct file *file = launch->captured.files; file && moves; file = file->next)
        moves_apply(moves, file->bytes, file->size);
}

struct view recorded_view(const struct recorded *launch, const json_t *entry) {
    const json_t *all = json_object_get(launch->captured.manifest, "memory");
    const json_t *memory = has_field(entry, "memory") ? json_array_get(all, (size_t)get_number(entry, "memory")) : NULL;
    if (!memory) return (struct view){0};
    const struct file *before = file_named(launch, get_text(memory, "file")),
                      *after = file_named(launch, get_text(memory, "result"));
    size_t origin = (size_t)get_number(entry, "origin"),
           size = has_field(entry, "size") ? (size_t)get_number(entry, "size") : before->size;
    if (origin > before->size || size > before->size - origin || after->size != before->size)
        give_up("%s: an argument lies outside its memory", launch->folder);
    return (struct view){before->bytes + origin, after->bytes + origin, size};
}

GByteArray *recorded_value(const struct recorded *launch, const json_t *arg) {
    const json_t *bytes = json_object_get(arg, "bytes");
    GByteArray *value = bytes ? g_byte_array_new() : NULL;
    for (size_t i = 0; i < json_array_size(bytes); i++)
        g_byte_array_append(value, &(guint8){(guint8)item_number(bytes, i)}, 1);
    g_autofree struct moves *moves = moves_of(json_object_get(launch->captured.manifest, "memory"));
    if (value && moves) moves_apply(moves, value->data, value->len);
    return value;
}
