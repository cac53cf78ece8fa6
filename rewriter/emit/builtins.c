/* Fills in builtins.cl. */
#include "rewriter/emit/marks.h"

#include <string.h>

static bool is_opaque(const struct node *node) {
    return node->type->kind == TYPE_IMAGE || node->type->kind == TYPE_SAMPLER;
}

/* An argument that can be printed twice. A driver may need to see that an order or a scope is constant. */
static void put_argument(struct printer *printer, const struct node *argument) {
    if (is_opaque(argument) || (argument->is_constant && argument->type->clang.kind == CXType_Enum))
        put_node(printer, argument);
    else if (argument->is_constant)
        put(printer, "(%s)(%s)", argument->type->name, text_of(printer, put_node, argument));
    else put(printer, "clsan_g%d", argument->id);
}

#define ARGUMENT(hole, call, position) PRINTED(hole, put_argument, (call)->kids[position])

static void put_arguments(struct printer *printer, const struct node *call) {
    for (int i = 0; i < call->count; i++) {
        const struct node *argument = call->kids[i];
        if (is_opaque(argument) || argument->is_constant) continue;
        put_template(printer, "argument",
                     HOLES(TYPE("T", argument->type), NUMBER("id", argument->id), NODE("value", argument),
                           NUMBER("is_enum", argument->type->clang.kind == CXType_Enum)));
    }
}

static void put_first_given(struct printer *printer, const struct node *call, int count) {
    for (int i = 0; i < count; i++) {
        if (i) put(printer, ", ");
        put_argument(printer, call->kids[i]);
    }
}

static void put_given(struct printer *printer, const struct node *call) { put_first_given(printer, call, call->count); }

static void put_given_but_last(struct printer *printer, const struct node *call) {
    put_first_given(printer, call, call->count - 1);
}

static void put_given_but_first(struct printer *printer, const struct node *call) {
    for (int i = 1; i < call->count; i++) put(printer, ", %s", text_of(printer, put_argument, call->kids[i]));
}

static bool orders(const struct node *call, int64_t unless) {
    int64_t order = constant_at(call, call->builtin->order, -1);
    return order != ORDER_RELAXED && order != unless;
}

static void put_nothing(struct printer *printer, const struct node *call) { (void)printer, (void)call; }

/* `pointer` is the argument whose site the template checks, or NULL. */
static void put_part(struct printer *printer, const char *template, const struct node *call, const struct node *pointer,
                     const struct hole *own) {
    const struct builtin *builtin = call->builtin;
    const struct type *element = pointer ? pointer->type->element : call->type;
    const struct type byte = {.space = element->space, .is_volatile = true, .name = "uchar"};
    struct hole *of_site = pointer ? site_holes(printer, pointer->site) : NULL;
    put_template(
        printer, template,
        HOLES(MORE(own), MORE(of_site), NUMBER("call", call->id), TEXT("name", call->name), TYPE("T", call->type),
              NUMBER("has_result", call->type->kind != TYPE_VOID), PRINTED("arguments", put_arguments, call),
              PRINTED("given", put_given, call), TEXT("Pointer", pointer ? pointer->type->name : ""),
              TYPE("Element", element), TEXT("Byte", type_qualified(&byte)), NUMBER("has_offset", builtin->offset >= 0),
              NUMBER("stride", builtin->stride / element->size),
              PRINTED("offset", put_argument, builtin->offset >= 0 ? call->kids[builtin->offset] : NULL),
              PRINTED("marks_read", pointer && pointer == place_read(call) ? put_marks_read : put_nothing, call),
              PRINTED("marks_write", put_marks_write, call), NUMBER("is_narrow", has_narrow_scope(call)),
              TEXT("stored", "0")));
    g_free(of_site);
}

static char *stored_copy(const struct node *call) { return g_strdup_printf("(const uchar *)&clsan_w%d", call->id); }

static void put_vector_store(struct printer *printer, const struct node *call) {
    put_part(printer, "vector_store", call, call->kids[call->builtin->pointer],
             HOLES(TYPE("Data", call->kids[0]->type), ARGUMENT("data", call, 0), TEXT("stored", stored_copy(call)),
                   NUMBER("is_half", strstr(call->name, "half") != NULL)));
}

static void put_expected_check(struct printer *printer, const struct node *call) {
    put_part(printer, "pointer_check", call, call->kids[1], NULL);
}

static void put_atomic(struct printer *printer, const struct node *call) {
    const struct builtin *builtin = call->builtin;
    const struct node *pointer = call->kids[0], *second = call->kids[call->count > 1];
    bool checks_expected = builtin->expects_by_pointer && is_checked(printer, second);
    const char *guard = g_strdup_printf("clsan_ok%d == CLSAN_GO && clsan_ok%d", pointer->id,
                                        checks_expected ? second->id : pointer->id);
    put_part(printer, "atomic", call, pointer,
             HOLES(NUMBER("is_plain", builtin->is_plain), TYPE("Data", second->type),
                   PRINTED("data", put_argument, second), TEXT("stored", builtin->is_plain ? stored_copy(call) : "0"),
                   TEXT("guard", guard), NUMBER("checks_expected", checks_expected),
                   PRINTED("expected_check", put_expected_check, call),
                   NUMBER("tells_success", call->type->kind == TYPE_BOOL),
                   NUMBER("releases", builtin->orders && builtin->writes && orders(call, ORDER_ACQUIRE)),
                   NUMBER("acquires", builtin->orders && builtin->reads && orders(call, ORDER_RELEASE))));
}

static bool may_part_sub_group(const struct node *call) {
    return call->site && call->site->facts.is_of_sub_group && (call->site->facts.varies & VARIES_WITH_ITEM);
}

static void put_collective(struct printer *printer, const struct node *call) {
    bool exchanges = printer->kernel->is_following && has_own_marks(call);
    if (!may_part_sub_group(call) && !printer->inlining && !exchanges) put_plain(printer, call);
    else
        put_part(printer, "collective", call, NULL,
                 HOLES(NUMBER("counts", may_part_sub_group(call)), NUMBER("site", call->site ? call->site->index : 0),
                       NUMBER("exchanges", exchanges), TEXT("marks", exchanges ? all_marks(call->kids[0]) : ""),
                       TEXT("exchanged", filled(call->type, "clsan_exchanged")),
                       PRINTED("others", put_given_but_first, call),
                       TEXT("switches", call->site ? switches_of(printer, call->site) : ""),
                       TEXT("guard", "!clsan->is_apart")));
}

static void put_ordering(struct printer *printer, const char *template, const struct node *call) {
    const struct builtin *builtin = call->builtin;
    const char *flags = builtin->flags < 0 ? "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"
                                           : text_of(printer, put_argument, call->kids[builtin->flags]);
    const char *scope =
        builtin->scope < 0 ? "" : g_strconcat(", ", text_of(printer, put_argument, call->kids[builtin->scope]), NULL);
    put_part(printer, template, call, NULL,
             HOLES(TEXT("flags", flags), TEXT("scope", scope), NUMBER("site", call->site ? call->site->index : 0),
                   NUMBER("counts", may_part_sub_group(call)),
                   TEXT("switches", call->site ? switches_of(printer, call->site) : ""),
                   NUMBER("releases", orders(call, ORDER_ACQUIRE)), NUMBER("acquires", orders(call, ORDER_RELEASE))));
}

static void put_open_copy(struct printer *printer, const struct node *pointer) {
    const struct node *call = pointer->parent;
    bool is_strided = call->count == 5 && pointer->type->element->space != AS_LOCAL;
    put_part(printer, "open_copy", call, pointer,
             HOLES(TEXT("stride", is_strided ? text_of(printer, put_argument, call->kids[3]) : "1"),
                   ARGUMENT("count", call, 2)));
}

static void put_reach_element(struct printer *printer, const struct node *pointer) {
    put_part(printer, "reach_element", pointer->parent, pointer, NULL);
}

static void put_copy(struct printer *printer, const struct node *call) {
    const struct node *target = call->kids[0], *source = call->kids[1];
    put_part(printer, "copy", call, target,
             HOLES(ARGUMENT("event", call, call->count - 1), ARGUMENT("count", call, 2), NUMBER("source", source->id),
                   NUMBER("meeting", call->site->index), PRINTED("open_source", put_open_copy, source),
                   PRINTED("open_target", put_open_copy, target), PRINTED("reach_source", put_reach_element, source),
                   PRINTED("reach_target", put_reach_element, target)));
}

static void put_image_access(struct printer *printer, const struct node *call) {
    const struct node *image = call->kids[0],
                      *sampler = call->kids[1]->type->kind == TYPE_SAMPLER ? call->kids[1] : NULL;
    const struct node *at = call->kids[sampler ? 2 : 1], *colour = call->kids[call->count - 1];
    const struct type *scalar = at->type->kind == TYPE_VECTOR ? at->type->element : at->type;
    /* A sampler always clamps the layer of an array. */
    int count = at->type->kind == TYPE_VECTOR ? (int)MIN(at->type->count, 3) : 1;
    if (sampler && strstr(image->type->name, "array")) count--;
    const char *lanes = g_strndup(".xyz", (gsize)count + 1);
    struct hole *of_site = site_holes(printer, call->site);
    put_part(printer, "image", call, NULL,
             HOLES(TEXT("Scalar", scalar->name), TEXT("lanes", lanes), PRINTED("coordinates", put_argument, at),
                   TEXT("given_lanes", at->type->kind == TYPE_VECTOR ? lanes : ""), PROVENANCE("image", image),
                   PROVENANCE("sampler", sampler), NUMBER("has_sampler", sampler != NULL),
                   NUMBER("is_scaled", sampler && scalar->kind == TYPE_FLOAT), TYPE("Colour", colour->type),
                   PRINTED("colour", put_argument, colour),
                   TEXT("stored", call->site->facts.writes ? stored_copy(call) : "0"),
                   TEXT("guard", g_strdup_printf("clsan_ok%d", call->id)), MORE(of_site)));
    g_free(of_site);
}

void put_builtin(struct printer *printer, const struct node *call) {
    const struct builtin *builtin = call->builtin;
    const struct node *pointer = builtin->size ? call->kids[builtin->pointer] : NULL;
    switch (pointer && !is_checked(printer, pointer) ? BUILTIN_PURE : builtin->kind) {
    case BUILTIN_VECTOR_LOAD: put_part(printer, "vector_load", call, pointer, NULL); return;
    case BUILTIN_VECTOR_STORE: put_vector_store(printer, call); return;
    case BUILTIN_SECOND_RESULT:
        put_part(printer, "second_result", call, pointer,
                 HOLES(PRINTED("given_but_last", put_given_but_last, call), TEXT("stored", stored_copy(call))));
        return;
    case BUILTIN_ATOMIC: put_atomic(printer, call); return;
    case BUILTIN_BARRIER: put_ordering(printer, "barrier", call); return;
    case BUILTIN_SUB_GROUP_BARRIER: put_ordering(printer, "sub_group_barrier", call); return;
    case BUILTIN_FENCE: put_ordering(printer, "fence", call); return;
    case BUILTIN_COPY: put_copy(printer, call); return;
    case BUILTIN_WAIT:
        put_template(
            printer, "wait",
            HOLES(NODE("count", call->kids[0]), NODE("events", call->kids[1]), NUMBER("site", call->site->index)));
        return;
    case BUILTIN_COLLECTIVE: put_collective(printer, call); return;
    case BUILTIN_IMAGE_READ:
    case BUILTIN_IMAGE_WRITE: put_image_access(printer, call); return;
    case BUILTIN_PURE:
    case BUILTIN_OBSERVER:
    case BUILTIN_QUERY:
    case BUILTIN_SAME_POINTER:
    case BUILTIN_UNSEEN: put_plain(printer, call); return;
    }
}
