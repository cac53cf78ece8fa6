/* A launch with all that it needs to run again, anywhere: a manifest, which docs/replay.md describes, and the files
 * that it names. Replay runs specimens inside the application, and `clsan rerun` from a folder. */
#pragma once

#include "layer/process/driver.h"
#include "report/record.h"

enum { SPECIMEN_FORMAT = 1, FILE_NAME_SIZE = 64, TROUBLE_SIZE = 400, DEVICE_NAME_SIZE = 256 };

#define SPECIMEN_MANIFEST "launch.json"

struct file {
    struct file *next;
    char name[FILE_NAME_SIZE];
    size_t size;
    unsigned char bytes[]; /* with a NUL after them */
};

struct specimen {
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
void specimen_clear(struct specimen *specimen);

/* folder.c. The folder is made, and is private. A specimen that was read is the caller's to clear, even on failure. */
bool specimen_write(const struct specimen *specimen, const char *folder, struct trouble *trouble);
bool specimen_read(struct specimen *specimen, const char *folder, struct trouble *trouble);

/* devices.c. The first whose name, or whose platform's name or version, contains `text` in any letter case; or NULL. */
cl_device_id device_named(const char *text);
void device_name(cl_device_id device, char name[DEVICE_NAME_SIZE]);

/* Where a specimen runs. The queue keeps order. */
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
cl_kernel specimen_build(const struct specimen *specimen, const struct bench *bench, const char *prelude,
                         const char *options, struct trouble *trouble);

enum contents {
    CONTENTS_WHOLE,  /* every byte of the inputs is set, so that runs can be compared */
    CONTENTS_AS_SEEN /* what nothing had written stays so */
};

/* run.c. Runs the kernel on new memory objects and waits. Adds what they then hold to `results`, under their files'
 * names, for the caller to free even on failure. */
bool specimen_run(const struct specimen *specimen, const struct bench *bench, cl_kernel kernel, enum contents contents,
                  struct file **results, struct trouble *trouble);
