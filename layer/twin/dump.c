/* Files are named by their contents, so that launches and processes which are alike share them. */
#include "layer/twin/dump.h"

#include "common/files.h"
#include "common/options.h"
#include "layer/twin/sites_table.h"
#include "report/record.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

/* A kernel whose arguments change at each launch must not fill the disk. */
enum { MOST_TABLES = 64 };

struct text {
    FILE *out;
    char *bytes;
    size_t size;
};

static bool text_open(struct text *text) {
    *text = (struct text){0};
    text->out = options()->dump ? open_memstream(&text->bytes, &text->size) : NULL;
    return text->out != NULL;
}

static unsigned id_of_text(struct text *text) {
    struct digest digest = {0};
    if (!fflush(text->out)) digest_add(&digest, text->bytes, text->size);
    return (unsigned)digest.low;
}

static unsigned id_of_build(const struct build *build) {
    struct digest digest = {0};
    for (size_t i = 0; i < build->unit_count; i++) {
        digest_add_text(&digest, build->units[i]->text);
        digest_add_text(&digest, build->units[i]->options);
    }
    return (unsigned)digest.low;
}

/* The file holds the application's source, so the folder is private. */
static bool write_file(const char *path, const struct text *text) {
    int file = file_make_parents(path, 0700) ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666) : -1;
    if (file < 0) return false;
    bool is_written = descriptor_write(file, text->bytes, text->size) && !ftruncate(file, (off_t)text->size);
    return !close(file) && is_written;
}

/* Closes the text, and writes it to KERNEL-BUILD/STEM-ID.ENDING. */
static void save(struct text *text, const struct build *build, const char *kernel, const char *stem, unsigned id,
                 const char *ending) {
    static atomic_bool has_complained;
    char *path = NULL;
    if (asprintf(&path, "%s/%.100s-%08x/%s-%08x.%s", options()->dump, kernel, id_of_build(build), stem, id, ending) < 0)
        path = NULL;
    bool is_saved = !fclose(text->out) && path && write_file(path, text);
    if (!is_saved && !atomic_exchange(&has_complained, true))
        report_notice("cannot write to %s: %s", path ? path : options()->dump, strerror(errno));
    free(path);
    free(text->bytes);
}

void dump_build(const struct rewritten *rewritten, cl_uint count, const char *const *texts, const char *options,
                cl_program program) {
    for (size_t kernel = 0; kernel < rewritten->kernel_count; kernel++) {
        const char *name = rewritten->kernels[kernel].name;
        struct text text;
        if (!text_open(&text)) return;
        for (cl_uint i = 0; i < count; i++) (void)fputs(texts[i], text.out);
        unsigned id = id_of_text(&text);
        save(&text, rewritten->build, name, "twin", id, "cl");
        if (!text_open(&text)) return;
        char *log = driver_build_log(program, rewritten->target.device);
        (void)fprintf(text.out, "options: %s\n%s", options ? options : "", log ? log : "");
        free(log);
        save(&text, rewritten->build, name, "twin", id, "log");
    }
}

/* For a kernel that may never be built: the twin without the definitions and the code that go in front of it. */
static void dump_rewritten(const struct twin_kernel *kernel) {
    for (char **unit = kernel->rewritten->texts; *unit; unit++) {
        struct text text;
        if (!text_open(&text)) return;
        (void)fputs(*unit, text.out);
        save(&text, kernel->rewritten->build, kernel->name, "rewritten", id_of_text(&text), "cl");
    }
}

static const char *fate_of(const struct launch *launch, enum twin_outcome outcome) {
    if (outcome == TWIN_ENQUEUED) return "the twin ran";
    if (outcome == TWIN_FAILED) return "the original ran unchecked, as its twin could not; the report says why";
    if (launch->coverage == COVERAGE_REMEMBERED) return "the original ran, as a twin had found a launch like it clean";
    return "the original ran, as nothing was left to check";
}

static void print_sizes(FILE *out, const char *label, const size_t *sizes, cl_uint dimensions) {
    (void)fprintf(out, "%s:", label);
    for (cl_uint i = 0; i < dimensions; i++) (void)fprintf(out, " %zu", sizes[i]);
    (void)fputc('\n', out);
}

static void print_launch(FILE *out, const struct launch *launch, const struct twin_kernel *kernel,
                         const struct survey *survey) {
    print_sizes(out, "global size", launch->global_size, launch->dimensions);
    print_sizes(out, "global offset", launch->offset, launch->dimensions);
    if (launch->local_size[0]) print_sizes(out, "local size", launch->local_size, launch->dimensions);
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++) {
        const struct surveyed *object = &survey->objects[i];
        if (kernel->facts.objects[i].kind != OBJECT_MEMORY || object->is_unknown) continue;
        const char *name = kernel->description.parameters[i].name;
        (void)fprintf(out, "argument %u, %s: %" PRIu64 " bytes%s\n", i, name ? name : "no name", object->size,
                      object->is_unwritten ? ", not all written" : "");
    }
}

/* Whether the kernel has room for a table with this id, and does not have it yet. */
static bool is_news(const struct twin_kernel *kernel, unsigned id, bool *is_first) {
    static struct lock lock = LOCK(LOCK_DUMP);
    static json_t *written;
    char folder[128], name[16];
    (void)snprintf(folder, sizeof folder, "%.100s-%08x", kernel->name, id_of_build(kernel->rewritten->build));
    (void)snprintf(name, sizeof name, "%08x", id);
    lock_take(&lock);
    if (!written) written = json_object();
    json_t *tables = put_object(written, folder);
    *is_first = !json_object_size(tables);
    bool is_new = json_object_size(tables) < MOST_TABLES && !has_field(tables, name);
    if (is_new) json_object_set_new(tables, name, json_true());
    lock_drop(&lock);
    return is_new;
}

void dump_decision(const struct launch *launch, const struct twin_kernel *kernel, const struct survey *survey,
                   const struct strategy *strategy, enum twin_outcome outcome) {
    struct text text;
    if (!text_open(&text)) return;
    (void)fprintf(text.out, "kernel: %s\noutcome: %s\n", kernel->name, fate_of(launch, outcome));
    print_launch(text.out, launch, kernel, survey);
    sites_table(text.out, kernel, strategy);
    unsigned id = id_of_text(&text);
    bool is_first = false;
    if (is_news(kernel, id, &is_first)) save(&text, kernel->rewritten->build, kernel->name, "sites", id, "txt");
    else {
        (void)fclose(text.out);
        free(text.bytes);
    }
    if (is_first) dump_rewritten(kernel);
}

void dump_refusal(const struct launch *launch, const char *why) {
    struct text text;
    if (!text_open(&text)) return;
    (void)fprintf(text.out, "kernel: %s\noutcome: the original ran unchecked: %s\n", launch->kernel->name, why);
    save(&text, launch->kernel->build, launch->kernel->name, "sites", id_of_text(&text), "txt");
}
