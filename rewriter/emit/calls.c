/* Builtins that touch memory or order it. Their arguments are evaluated once, into `clsan_g<id>`, and the call is made
 * only if its check lets it. */
#include "rewriter/emit/printer.h"

#include <string.h>

enum { ORDER_RELAXED = 0, ORDER_ACQUIRE = 2, ORDER_RELEASE = 3, SCOPE_WORK_GROUP = 1, SCOPE_SUB_GROUP = 4 };

static bool is_opaque(const struct node *node) {
    return node->type->kind == TYPE_IMAGE || node->type->kind == TYPE_SAMPLER;
}

/* An argument that can be printed twice. A driver may need to see that an order or a scope is constant. */
static void put_argument(struct printer *printer, const struct node *argument) {
    if (is_opaque(argument) || (argument->is_constant && argument->type->clang.kind == CXType_Enum))
        put(printer, "%N", argument);
    else if (argument->is_constant) put(printer, "(%T)(%N)", argument->type, argument);
    else put(printer, "clsan_g%d", argument->id);
}

static char *argument_text(struct printer *printer, const struct node *argument) {
    struct printer aside = *printer;
    aside.out = g_string_new("");
    put_argument(&aside, argument);
    return aside.out->str;
}

static void put_opening(struct printer *printer, const struct node *call) {
    put(printer, "({");
    for (int i = 0; i < call->count; i++) {
        const struct node *argument = call->kids[i];
        if (is_opaque(argument) || argument->is_constant) continue;
        /* The types of the driver's own enums are not clang's. */
        if (argument->type->clang.kind == CXType_Enum)
            put(printer, "__auto_type clsan_g%d = (%N); ", argument->id, argument);
        else put(printer, "%T clsan_g%d = (%T)(%N); ", argument->type, argument->id, argument->type, argument);
    }
}

/* The call, with `replacement` in place of the argument at `position`. */
static void put_call(struct printer *printer, const struct node *call, int position, const char *replacement) {
    put(printer, "%s(", call->name);
    for (int i = 0; i < call->count; i++)
        put(printer, "%s%s", i ? ", " : "", i == position ? replacement : argument_text(printer, call->kids[i]));
    put(printer, ")");
}

/* Declares `clsan_v<id>` as the call's result, or zero where `guard` fails. */
static void put_guarded(struct printer *printer, const struct node *call, const char *guard) {
    bool has_result = call->type->kind != TYPE_VOID;
    if (has_result) put_zero(printer, call->type, g_strdup_printf("clsan_v%d", call->id));
    put(printer, has_result ? "if (%s) clsan_v%d = " : "if (%s) ", guard, call->id);
    put_call(printer, call, -1, NULL);
    put(printer, "; ");
}

static void put_closing(struct printer *printer, const struct node *call) {
    put(printer, call->type->kind != TYPE_VOID ? "clsan_v%d;})" : "(void)0;})", call->id);
}

/* Declares the pointer's `clsan_p<id>` and `clsan_ok<id>`, and returns a guard. */
static char *put_pointer_check(struct printer *printer, const struct node *call, const struct node *pointer,
                               const char *value) {
    if (!pointer->site) return "1";
    put(printer, "%T clsan_p%d = clsan_g%d", pointer->type, pointer->id, pointer->id);
    if (call->builtin->offset >= 0)
        put(printer, " + %s * %l", argument_text(printer, call->kids[call->builtin->offset]),
            call->builtin->stride / pointer->type->element->size);
    put(printer, "; ");
    put_check(printer, pointer->site, value);
    return g_strdup_printf("clsan_ok%d", pointer->id);
}

/* A misaligned vector access ends the launch on some devices, so it goes by way of a private copy. */
static void put_bytewise(struct printer *printer, const struct node *call, const struct node *pointer) {
    const struct type byte = {.space = pointer->type->element->space, .is_volatile = true, .name = "uchar"};
    put(printer, "if ((%S & CLSAN_CHECK_ALIGNMENT) && clsan_ok%d == CLSAN_GO_UNALIGNED) { ulong16 clsan_bytes; ",
        pointer->site, pointer->id);
    if (call->builtin->writes)
        put(printer, "%s(%s, 0, (%T *)&clsan_bytes); ", call->name, argument_text(printer, call->kids[0]),
            pointer->type->element);
    put(printer, "for (uint clsan_at = 0; clsan_at < %l; clsan_at++) ", call->builtin->size);
    if (call->builtin->writes)
        put(printer, "((%Q *)clsan_p%d)[clsan_at] = ((uchar *)&clsan_bytes)[clsan_at]; } ", &byte, pointer->id);
    else
        put(printer,
            "((uchar *)&clsan_bytes)[clsan_at] = ((%Q *)clsan_p%d)[clsan_at]; clsan_v%d = %s(0, (const %T "
            "*)&clsan_bytes); } ",
            &byte, pointer->id, call->id, call->name, pointer->type->element);
}

static void put_vector_access(struct printer *printer, const struct node *call) {
    const struct node *pointer = call->kids[call->builtin->pointer];
    const char *value = "0";
    put_opening(printer, call);
    if (call->builtin->writes) {
        value = g_strdup_printf("(const uchar *)&clsan_w%d", call->id);
        const char *data = argument_text(printer, call->kids[0]);
        if (!strstr(call->name, "half")) put(printer, "%T clsan_w%d = %s; ", call->kids[0]->type, call->id, data);
        else
            put(printer, "ushort16 clsan_w%d = 0; if (%S & CLSAN_CHECK_RACES) %s(%s, 0, (half *)&clsan_w%d); ",
                call->id, pointer->site, call->name, data, call->id);
    }
    put_guarded(printer, call, g_strconcat(put_pointer_check(printer, call, pointer, value), " == CLSAN_GO", NULL));
    if (pointer->site->facts.alignment) put_bytewise(printer, call, pointer);
    put_closing(printer, call);
}

static void put_second_result(struct printer *printer, const struct node *call) {
    const struct node *pointer = call->kids[call->builtin->pointer];
    put_opening(printer, call);
    put(printer, "%T clsan_w%d; %T clsan_v%d = ", pointer->type->element, call->id, call->type, call->id);
    put_call(printer, call, call->builtin->pointer, g_strdup_printf("&clsan_w%d", call->id));
    put(printer, "; ");
    const char *guard =
        put_pointer_check(printer, call, pointer, g_strdup_printf("(const uchar *)&clsan_w%d", call->id));
    put(printer, "if (%s == CLSAN_GO) *clsan_g%d = clsan_w%d; ", guard, pointer->id, call->id);
    put_closing(printer, call);
}

/* The constant at a position, or `otherwise` where there is no argument or it is not constant. */
static int64_t constant_at(const struct node *call, int position, int64_t otherwise) {
    return position >= 0 && call->kids[position]->is_constant ? call->kids[position]->value : otherwise;
}

static bool orders(const struct node *call, int64_t unless) {
    int64_t order = constant_at(call, call->builtin->order, -1);
    return order != ORDER_RELAXED && order != unless;
}

static void put_atomic(struct printer *printer, const struct node *call) {
    const struct builtin *builtin = call->builtin;
    const struct node *pointer = call->kids[0];
    const char *value = "0", *both = "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE";
    put_opening(printer, call);
    if (builtin->is_plain) {
        put(printer, "%T clsan_w%d = %s; ", call->kids[1]->type, call->id, argument_text(printer, call->kids[1]));
        value = g_strdup_printf("(const uchar *)&clsan_w%d", call->id);
    }
    /* No device has a misaligned atomic. */
    const char *guard = g_strconcat(put_pointer_check(printer, call, pointer, value), " == CLSAN_GO", NULL);
    if (builtin->is_swap && builtin->is_c11)
        guard = g_strconcat(guard, " && ", put_pointer_check(printer, call, call->kids[1], "0"), NULL);
    int64_t scope = constant_at(call, builtin->scope, -1);
    bool in_group = pointer->type->element->space == AS_LOCAL || scope == SCOPE_WORK_GROUP || scope == SCOPE_SUB_GROUP;
    put(printer, "uint clsan_k%d = clsan_class(%Aclsan_g%d, %d); ", call->id, (int)pointer->type->element->space,
        pointer->id, in_group);
    if (builtin->is_c11 && builtin->writes && orders(call, ORDER_ACQUIRE))
        put(printer, "clsan_release_fence(clsan, %s); ", both);
    if (builtin->writes && !builtin->is_plain) put(printer, "clsan_before_atomic(clsan, clsan_k%d); ", call->id);
    put_guarded(printer, call, guard);
    if (builtin->reads) put(printer, "clsan_after_atomic(clsan, clsan_k%d); ", call->id);
    if (builtin->is_c11 && builtin->reads && orders(call, ORDER_RELEASE))
        put(printer, "clsan_acquire(clsan, %s); ", both);
    put_closing(printer, call);
}

static void put_ordering(struct printer *printer, const struct node *call) {
    const char *flags = argument_text(printer, call->kids[0]);
    bool is_barrier = call->builtin->kind == BUILTIN_BARRIER;
    put_opening(printer, call);
    if (is_barrier) put(printer, "clsan_pool(clsan, false); ");
    put_call(printer, call, call->builtin->kind == BUILTIN_FENCE ? -1 : 0,
             g_strconcat(flags, " | CLSAN_BARRIER_FLAGS", NULL));
    put(printer, "; ");
    if (is_barrier) put(printer, "clsan_leave_barrier(clsan, %s, %d); ", flags, call->site->index);
    else if (call->builtin->kind == BUILTIN_SUB_GROUP_BARRIER)
        put(printer, "clsan_pass_sub_group_barrier(clsan, %s); ", flags);
    else {
        if (orders(call, ORDER_ACQUIRE)) put(printer, "clsan_release_fence(clsan, %s); ", flags);
        if (orders(call, ORDER_RELEASE)) put(printer, "clsan_acquire(clsan, %s); ", flags);
    }
    put(printer, "(void)0;})");
}

static void put_copy_side(struct printer *printer, const struct node *call, const struct node *pointer) {
    int id = pointer->id;
    bool is_strided = call->count == 5 && pointer->type->element->space != AS_LOCAL;
    put(printer, "%T clsan_p%d = clsan_g%d; ulong clsan_s%d = %s; clsan_site clsan_d%d = %D; clsan_object clsan_b%d = ",
        pointer->type, id, id, id, is_strided ? argument_text(printer, call->kids[3]) : "1", id, pointer->site, id);
    put_target(printer, pointer->site);
    put(printer,
        "; ulong clsan_i%d = clsan_start_copy(clsan, clsan_b%d, %Aclsan_p%d, clsan_s%d, %s, &clsan_d%d, clsan_v%d); ",
        id, id, (int)pointer->type->element->space, id, id, argument_text(printer, call->kids[2]), id, call->id);
}

static void put_copy_element(struct printer *printer, const struct node *pointer) {
    int id = pointer->id;
    put(printer,
        "clsan_p%d = clsan_g%d + clsan_at * clsan_s%d; if (clsan_access_as(clsan, clsan_b%d, %Aclsan_p%d, clsan_d%d, "
        "%s, clsan_i%d) == CLSAN_GO) ",
        id, id, id, id, (int)pointer->type->element->space, id, id,
        pointer->site->facts.writes ? "(const uchar *)&clsan_element" : "0", id);
}

static void put_copy(struct printer *printer, const struct node *call) {
    const struct node *target = call->kids[0], *source = call->kids[1];
    put_opening(printer, call);
    put(printer, "uint clsan_v%d = %s; if (!clsan_v%d) clsan_v%d = ++clsan->events; ", call->id,
        argument_text(printer, call->kids[call->count - 1]), call->id, call->id);
    put_copy_side(printer, call, source);
    put_copy_side(printer, call, target);
    put(printer, "for (ulong clsan_at = clsan->lane; clsan_at < %s; clsan_at += clsan->lanes) { ",
        argument_text(printer, call->kids[2]));
    put_zero(printer, target->type->element, "clsan_element");
    put_copy_element(printer, source);
    put(printer, "clsan_element = *clsan_p%d; ", source->id);
    put_copy_element(printer, target);
    put(printer, "*clsan_p%d = clsan_element; } ", target->id);
    put_closing(printer, call);
}

static void put_image_access(struct printer *printer, const struct node *call) {
    const struct node *image = call->kids[0],
                      *sampler = call->kids[1]->type->kind == TYPE_SAMPLER ? call->kids[1] : NULL;
    const struct node *at = call->kids[sampler ? 2 : 1];
    const struct type *scalar = at->type->kind == TYPE_VECTOR ? at->type->element : at->type;
    /* A sampler always clamps the layer of an array. */
    int lanes = at->type->kind == TYPE_VECTOR ? (int)MIN(at->type->count, 3) : 1;
    if (sampler && strstr(image->type->name, "array")) lanes--;
    const char *text = argument_text(printer, at),
               *swizzle = at->type->kind == TYPE_VECTOR ? g_strndup(".xyz", (gsize)lanes + 1) : "";
    put_opening(printer, call);
    put(printer, "%T4 clsan_c%d = 0; clsan_c%d%s = %s%s; bool clsan_ok%d = !%S || ", scalar, call->id, call->id,
        g_strndup(".xyz", (gsize)lanes + 1), text, swizzle, call->id, call->site);
    if (sampler) put(printer, "!(%O.flags & CLSAN_SAMPLER_STRAYS) || ", sampler);
    put(printer, "clsan_in_image(clsan, %O, ", image);
    if (scalar->kind == TYPE_FLOAT && sampler) put(printer, "clsan_pixel(%O, %O, clsan_c%d)", image, sampler, call->id);
    else put(printer, "clsan_c%d", call->id);
    put(printer, ", %d); ", call->site->index);
    put_guarded(printer, call, g_strdup_printf("clsan_ok%d", call->id));
    put_closing(printer, call);
}

void put_builtin(struct printer *printer, const struct node *call) {
    const struct builtin *builtin = call->builtin;
    bool has_site = builtin->size && call->kids[builtin->pointer]->site;
    switch (builtin->kind) {
    case BUILTIN_VECTOR_LOAD:
    case BUILTIN_VECTOR_STORE: (has_site ? put_vector_access : put_plain)(printer, call); return;
    case BUILTIN_SECOND_RESULT: (has_site ? put_second_result : put_plain)(printer, call); return;
    case BUILTIN_ATOMIC: put_atomic(printer, call); return;
    case BUILTIN_BARRIER:
    case BUILTIN_SUB_GROUP_BARRIER:
    case BUILTIN_FENCE: put_ordering(printer, call); return;
    case BUILTIN_COPY: put_copy(printer, call); return;
    case BUILTIN_WAIT: put(printer, "clsan_wait(clsan, (%N), (%N))", call->kids[0], call->kids[1]); return;
    case BUILTIN_IMAGE_READ:
    case BUILTIN_IMAGE_WRITE: put_image_access(printer, call); return;
    default: put_plain(printer, call);
    }
}
