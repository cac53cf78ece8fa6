/* What the parts of the front end share. It turns libclang's cursors into the tree, following calls from the kernel,
 * so that what the kernel cannot reach is dropped. What cursors.c does not list as modelled is refused. */
#pragma once

#include "rewriter/parse/refuse.h"
#include "rewriter/parse/tree.h"

struct builder {
    struct kernel *kernel;
    struct unit *unit;
    struct function *function;
    GHashTable *variables; /* by declaration, or by name if other units can see it */
    GHashTable *functions; /* by declaration */
    GHashTable *called;    /* the tokens that name a function which the twin calls a copy of */
    int *ids, depth;
    bool is_static;   /* in an initialiser that is evaluated before the launch */
    bool is_verbatim; /* in something that the twin must have as it was written */
};

/* A cursor, with those of its children that are expressions or statements. */
struct syntax {
    CXCursor cursor;
    const CXCursor *kids;
    unsigned count;
};

/* Fills in `node`, which has its type and its tokens, and returns it, or the kid that stands for it. */
typedef struct node *node_builder(struct builder *builder, struct node *node, struct syntax syntax);

/* cursors.c */
node_builder build_by_kind;
bool cursor_kind_is_decided(enum CXCursorKind kind);
/* Refuses a declaration in a function that may do something when it is reached. */
void require_inert(struct builder *builder, CXCursor declaration);
_Noreturn void refuse_cursor(const struct builder *builder, CXCursor cursor, const char *what);

/* tree.c */
struct node *build(struct builder *builder, CXCursor cursor);
/* The expression or statement, used for its value. */
struct node *build_value(struct builder *builder, CXCursor cursor);
struct node *new_node(struct builder *builder, enum node_kind kind, const struct type *type, int first, int last);
struct node *adopt(struct node *parent, struct node *kid);
struct node *wrap(struct builder *builder, enum node_kind kind, const struct type *type, struct node *kid);
void evaluate(struct node *node, CXCursor cursor);
/* The caller frees the array. */
GArray *syntax_of(CXCursor cursor, struct syntax *syntax);

/* expressions.c */
node_builder build_leaf, build_parentheses, build_reference, build_member, build_subscript, build_unary, build_binary,
    build_conditional, build_cast, build_list, build_compound, build_statements, build_generic;
/* What is assigned to. */
struct node *build_target(struct builder *builder, CXCursor cursor);
/* Makes an lvalue of a value, or of a part of one. */
struct node *as_object(struct builder *builder, struct node *node);
/* The operand of `.` or `->`, or of a vector's subscript, as a struct or a vector. */
void adopt_aggregate(struct builder *builder, struct node *node, struct node *base);

/* unexposed.c */
node_builder build_unexposed;
/* The operand that a cursor only passes on, or a null cursor. */
CXCursor chosen_operand(struct builder *builder, struct syntax syntax);
CXCursor without_wrappers(struct builder *builder, CXCursor cursor);

/* statements.c */
node_builder build_plain_statement, build_loop, build_declaration, build_asm;

/* calls.c */
node_builder build_call, build_block;
void adopt_arguments(struct builder *builder, struct node *call, const CXCursor *arguments, unsigned count);
struct function *function_for(struct builder *caller, struct unit *unit, const struct declaration *declaration);

/* cpp.c */
node_builder build_this;
struct node *implicit_this(struct builder *builder, int before);
/* The lvalue that a variable or a call of a reference's type stands for. */
struct node *follow_reference(struct builder *builder, struct node *node);
/* The address that a reference to `target` gets from the expression. */
struct node *bind_reference(struct builder *builder, CXCursor cursor, const struct type *target);
/* The pointer that a member function is called on. `first` is the call's first token. */
struct node *object_of_call(struct builder *builder, CXCursor member, int first);
bool constructs_nothing(CXCursor cursor);
/* NULL unless the call is of a constructor or an operator. */
struct node *build_special_call(struct builder *builder, struct node *node, CXCursor call);
const struct declaration *declaration_of(struct unit *unit, CXCursor definition);

/* variables.c */
struct variable *new_this(struct builder *builder, CXCursor method);
struct variable *variable_for(struct builder *builder, CXCursor cursor);
struct variable *new_temporary(struct builder *builder, const struct node *value);
/* A program-scope array that the twin has in place of a string in a static initialiser; NULL for any other value. */
struct variable *name_string(struct builder *builder, const struct node *value);
struct node *build_initialiser(struct builder *builder, struct variable *variable);

/* attributes.c. Refuses an attribute of a function or a variable that is not known to be harmless. */
void require_known_attributes(const struct builder *builder, CXCursor declaration);
