/* The preprocessor's answers in the cache. One is good for as long as the same files would be included. */
#pragma once

#include <jansson.h>

/* As rewriter_ask, for a request to preprocess. */
json_t *preprocessed_ask(json_t *request, const char **why);
