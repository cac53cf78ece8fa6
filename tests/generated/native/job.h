/* One launch, as cases.py writes it to the standard input of both the oracle and the OpenCL application. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

enum { MAX_ARGUMENTS = 32 };
/* Every image has two dimensions, and four ints in a pixel. */
enum { IMAGE_WIDTH = 4, PIXEL_SIZE = 16 };

typedef enum {
    ARGUMENT_BUFFER,
    ARGUMENT_LOCAL,
    ARGUMENT_SAME,
    ARGUMENT_SUB,
    ARGUMENT_SCALAR,
    ARGUMENT_IMAGE
} ArgumentSort;

typedef struct {
    ArgumentSort sort;
    size_t size, parent, origin, flags;
    unsigned char *bytes; /* null if nothing is written */
} Argument;

typedef struct {
    char name[256], kernel[256], options[256];
    size_t dimensions, global[3], local[3], offset[3], count; /* a local size of 0 is left to the driver */
    Argument arguments[MAX_ARGUMENTS];
} Job;

/* Reads the next job over the last one, whose bytes it frees. False at the end of the input. */
bool job_read(Job *job);

void print_hex(const unsigned char *bytes, size_t size);
void *allocate(size_t size);
_Noreturn void die(const char *why);
