/* A launch with all that it needs to run again, anywhere: a manifest, which docs/replay.md describes, and the files
 * that it names. Replay runs captured launchs inside the application, and `clsan rerun` from a folder. */
#pragma once

#include "layer/process/driver.h"
#include "report/record.h"

enum { CAPTURED_FORMAT = 1, FILE_NAME_SIZE = 64, TROUBLE_SIZE = 400, DEVICE_NAME_SIZE = 256 };

#define CAPTURED_MANIFEST "launch.json"

struct file {
    struct file *next;
    char name[FILE_NAME_SIZE];
    size_t size;
    unsigned char bytes[]; /* with a NUL after them */
};

struct captured_launch {
    json_t *manifest;
    struct file *files;
};

/* Why something failed. */
struct trouble {
    char text[TROUBLE_SIZE];
};

/* Returns false, for the caller to pass on. */
bool trouble_is(struct trouble *trouble, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds a file to the end of a list, with a copy of `bytes` unless that is NULL. Returns NULL if memory ran out. */
struct file *file_add(struct file **files, const char *name, const void *bytes, size_t size);
/* The file that the "file" field of an entry names, or NULL. */
const struct file *file_of(const struct file *files, const json_t *entry);
void files_free(struct file *files);
void captured_clear(struct captured_launch *captured);

/* folder.c. The folder is made, and is private. A captured launch that was read is the caller's to clear, even on
 * failure. */
bool captured_write(const struct captured_launch *captured, const char *folder, struct trouble *trouble);
bool captured_read(struct captured_launch *captured, const char *folder, struct trouble *trouble);
/* One file more: any, or that which the `key` of an entry of the manifest names. */
bool captured_write_file(const char *folder, const char *name, const void *bytes, size_t size, struct trouble *trouble);
bool captured_read_file(struct captured_launch *captured, const char *folder, const json_t *entry, const char *key,
                        struct trouble *trouble);

/* devices.c. The first whose name, or whose platform's name or version, contains `text` in any letter case; or NULL. */
cl_device_id device_named(const char *text);
void device_name(cl_device_id device, char name[DEVICE_NAME_SIZE]);

/* Where a captured launch runs. The queue keeps order. */
struct bench {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
};

/* Gives it a context of its own. */
bool bench_open(struct bench *bench, cl_device_id device, struct trouble *trouble);
void bench_close(struct bench *bench);

/* program.c. Builds the kernel, with `prelude` before each source and `options` after its own. The caller releases it.
 */
cl_kernel captured_build(const struct captured_launch *captured, const struct bench *bench, const char *prelude,
                         const char *options, struct trouble *trouble);

enum contents {
    CONTENTS_WHOLE,  /* every byte of the inputs is set, so that runs can be compared */
    CONTENTS_AS_SEEN /* what nothing had written stays so */
};

/* execute.c. Runs the kernel on new memory objects and waits. Adds what they then hold to `results`, under their files'
 * names, for the caller to free even on failure. */
bool captured_execute(const struct captured_launch *captured, const struct bench *bench, cl_kernel kernel,
                      enum contents contents, struct file **results, struct trouble *trouble);
