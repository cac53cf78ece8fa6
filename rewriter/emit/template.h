/* The twin's own code is in the .cl files here, as templates that read as the code they make.
 *
 *   //: NAME          begins a template
 *   $name, ${name}    a hole: what the caller gave by that name, or else the template of that name, with the same holes
 *   ... //? a !b      a line that is left out unless the number `a` is not 0 and `b` is
 *   // ...            a comment
 *
 * Lines are joined by spaces, so that the twin keeps the lines of the application's source. */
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

/* The first hole of a name counts. */
void put_template(struct printer *printer, const char *name, const struct hole *holes);
