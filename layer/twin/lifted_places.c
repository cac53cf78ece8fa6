#include "layer/twin/lifted_places.h"

#include "common/files.h"
#include "common/wire.h"

#include <sys/stat.h>

enum { LARGEST_SOURCE = 16 << 20 };

/* A module has only the names of its files. They may have moved since, and then a finding shows no code. */
static char *text_of(const char *path) {
    struct stat status;
    size_t size;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? file_read(path, LARGEST_SOURCE, &size) : NULL;
}

/* The first has no name, and stands for no place. */
static bool replace_files(struct rewritten *rewritten, const json_t *names) {
    struct twin_file *files = calloc(json_array_size(names) + 1, sizeof *files);
    if (!files) return false;
    while (rewritten->file_count) {
        free(rewritten->files[--rewritten->file_count].name);
        free(rewritten->files[rewritten->file_count].text);
    }
    free(rewritten->files);
    rewritten->files = files;
    rewritten->file_count = json_array_size(names) + 1;
    for (size_t i = 1; i < rewritten->file_count; i++) {
        files[i].name = wire_to_text(json_array_get(names, i - 1));
        if (!files[i].name) return false;
        files[i].text = text_of(files[i].name);
    }
    return true;
}

/* The lifter's are "v", a number, and then "_" and the source's name if it knows one. */
static void restore_name(struct twin_kernel *kernel, word *index) {
    char *name = kernel->strings[*index], *own = *name == 'v' ? strchr(name, '_') : NULL;
    if (own) memmove(name, own + 1, strlen(own + 1) + 1);
    else *index = -1;
}

/* A finding needs some name for it. */
static void restore_origin(struct twin_kernel *kernel, struct site_facts *site) {
    word index = site->name;
    restore_name(kernel, &index);
    char *nameless = index < 0 ? strdup("(a variable with no name)") : NULL;
    if (!nameless) return;
    free(kernel->strings[site->name]);
    kernel->strings[site->name] = nameless;
}

bool lifted_places_apply(struct rewritten *rewritten) {
    if (!build_is_lifted(rewritten->build)) return true;
    json_auto_t *places = json_loads(rewritten->build->units[0]->places, 0, NULL);
    if (!places || !replace_files(rewritten, json_object_get(places, "files"))) return false;
    for (struct twin_kernel *kernel = rewritten->kernels; kernel < rewritten->kernels + rewritten->kernel_count;
         kernel++) {
        for (struct site_facts *site = kernel->facts.sites; site < kernel->facts.sites + kernel->facts.site_count;
             site++) {
            const json_t *place = json_array_get(json_object_get(places, "lines"), (size_t)site->line - 1);
            site->file = json_is_array(place) ? json_integer_value(json_array_get(place, 0)) + 1 : 0;
            site->line = json_integer_value(json_array_get(place, 1));
            site->column = json_integer_value(json_array_get(place, 2));
            site->width = 0;
            if (site->kind == SITE_ORIGIN && site->name >= 0) restore_origin(kernel, site);
        }
        for (size_t i = 0; i < kernel->facts.object_count; i++) restore_name(kernel, &kernel->facts.objects[i].name);
        struct twin_parameter *parameters = (struct twin_parameter *)kernel->description.parameters;
        for (word i = 0; i < kernel->facts.traits.parameter_count; i++)
            parameters[i].name = kernel_string(kernel, kernel->facts.objects[i].name);
    }
    return true;
}
