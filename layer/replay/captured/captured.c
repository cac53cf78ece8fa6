#include "layer/replay/captured/captured.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

bool trouble_is(struct trouble *trouble, const char *format, ...) {
    va_list values;
    va_start(values, format);
    (void)vsnprintf(trouble->text, sizeof trouble->text, format, values);
    va_end(values);
    return false;
}

struct file *file_add(struct file **files, const char *name, const void *bytes, size_t size) {
    struct file *file = calloc(1, sizeof *file + size + 1);
    if (!file) return NULL;
    (void)snprintf(file->name, sizeof file->name, "%s", name);
    file->size = size;
    if (bytes) memcpy(file->bytes, bytes, size);
    LL_APPEND(*files, file);
    return file;
}

const struct file *file_of(const struct file *files, const json_t *entry) {
    while (files && !text_is(entry, "file", files->name)) files = files->next;
    return files;
}

void files_free(struct file *files) {
    for (struct file *next = NULL; files; files = next) {
        next = files->next;
        free(files);
    }
}

void captured_clear(struct captured_launch *captured) {
    json_decref(captured->manifest);
    files_free(captured->files);
    *captured = (struct captured_launch){0};
}
