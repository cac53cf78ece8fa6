/* What fills the holes of a template: see emit/template.h. */
#pragma once

#include "rewriter/parse/tree.h"

struct printer;
typedef void node_printer(struct printer *printer, const struct node *node);

/* Has one of: text, a node and what prints it, more holes, or a number. An array of these ends with a nameless one. */
struct hole {
    const char *name, *text;
    node_printer *print;
    const struct node *node;
    const struct hole *more;
    int64_t number;
};

// clang-format off
#define TEXT(hole, value) {.name = (hole), .text = (value)}
#define NUMBER(hole, value) {.name = (hole), .number = (int64_t)(value)}
#define PRINTED(hole, function, value) {.name = (hole), .print = (function), .node = (value)}
#define MORE(holes) {.name = "", .more = (holes)}
#define HOLES(...) ((const struct hole[]){__VA_ARGS__, {0}})
// clang-format on
