#include "job.h"

#include <stdio.h>
#include <stdlib.h>

_Noreturn void die(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(2);
}

void *allocate(size_t size) {
    void *memory = calloc(size + 1, 1);
    if (!memory) die("out of memory");
    return memory;
}

void print_hex(const unsigned char *bytes, size_t size) {
    for (size_t i = 0; i < 2 * size; i++) putchar("0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15]);
}

static size_t number(void) {
    char word[32];
    if (scanf("%31s", word) != 1) die("a job is cut short");
    return strtoull(word, NULL, 10);
}

/* The contents are a pattern of bytes, repeated to fill. */
static void read_argument(Argument *argument) {
    argument->sort = (ArgumentSort)number();
    argument->size = number();
    argument->parent = number();
    argument->origin = number();
    argument->flags = number();
    size_t period = number();
    free(argument->bytes);
    argument->bytes = period ? allocate(argument->size + period) : NULL;
    for (size_t i = 0; i < period; i++) argument->bytes[i] = (unsigned char)number();
    for (size_t i = period; period && i < argument->size; i++) argument->bytes[i] = argument->bytes[i - period];
}

bool job_read(Job *job) {
    if (scanf("%255s %255s %255[^;];", job->name, job->kernel, job->options) != 3) return false;
    job->dimensions = number();
    for (int i = 0; i < 3; i++) {
        job->global[i] = number();
        job->local[i] = number();
        job->offset[i] = number();
    }
    job->count = number();
    if (job->count > MAX_ARGUMENTS) die("too many arguments");
    for (size_t i = 0; i < job->count; i++) read_argument(&job->arguments[i]);
    return true;
}
