/* Keeps the latest SVM and USM that the application has freed from the driver, and so from malloc. While an allocation
 * is here, a pointer into it is surely a stale one. */
#pragma once

#include "layer/objects/records.h"

struct freeing {
    cl_context context;
    void *address;
    cl_int (*free_usm)(cl_context, void *); /* NULL for SVM */
};

/* The whole of the application's call to free an allocation. One that is still in use is never freed. */
cl_int quarantine_free(const char *call, struct freeing freeing);

/* Frees what is kept of a context. Returns whether there was any. */
bool quarantine_empty(cl_context context);
