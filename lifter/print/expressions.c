/* Integers are unsigned, so that they wrap, and pointers point to bytes. */
#include "lifter/print/printer.h"

#include "lifter/ir/refuse.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *value_name(struct printer *printer, struct value *value) {
    if (!value->name) value->name = ++printer->names;
    return TEXT("v%d", value->name);
}

static const char *literal(const struct value *value, const struct type *type) {
    if (value->text) return TEXT("(%s)", value->text);
    if (type->kind == TYPE_BOOL) return value->number ? "true" : "false";
    if (type->kind == TYPE_FLOAT) return TEXT("as_%s(%s)", type_name(type), literal(value, type_integer(type->size)));
    if (type->kind == TYPE_INTEGER && type->size >= 4)
        return TEXT("%" PRIu64 "U%s", value->number, type->size > 4 ? "L" : "");
    return TEXT("((%s)%" PRIu64 ")", type_name(type), value->number);
}

static const char *operand(struct printer *printer, struct value *value) {
    switch (value->op) {
    case OP_CONSTANT:
    case OP_NOTHING: return literal(value, value->type);
    case OP_UNSET: return unset_name(printer, value);
    case OP_VARIABLE: return TEXT("((%s)%s)", type_name(value->type), variable_name(printer, value->variable));
    case OP_MEMBER: return TEXT("%s.m%" PRIu64, parameter_name(value->parameter), value->number);
    case OP_PARAMETER:
        if (!value->parameter->target) return parameter_name(value->parameter);
        return TEXT("((%s)%s)", type_name(value->type), parameter_name(value->parameter));
    default: return value->is_inlined ? TEXT("(%s)", computation(printer, value)) : value_name(printer, value);
    }
}

const char *operand_as(struct printer *printer, struct value *value, const struct type *type) {
    if (type->kind != TYPE_POINTER || value->type == type) return operand(printer, value);
    if (value->op == OP_CONSTANT || value->op == OP_NOTHING) return literal(value, type);
    return TEXT("((%s)%s)", type_name(type), operand(printer, value));
}

/* Nothing narrower than an int is left to be promoted to a signed one. */
static const char *integer(struct printer *printer, struct value *value, bool is_signed) {
    const char *text = operand(printer, value);
    if (is_signed) return TEXT("(%s)%s", type_signed_name(value->type), text);
    return value->type->kind == TYPE_INTEGER && value->type->size < 4 ? TEXT("(uint)%s", text) : text;
}

static const char *binary(struct printer *printer, const struct value *value) {
    static const char *const signs[] = {
        [OP_ADD] = "+",         [OP_SUBTRACT] = "-",     [OP_MULTIPLY] = "*", [OP_DIVIDE] = "/",
        [OP_REMAINDER] = "%",   [OP_AND] = "&",          [OP_OR] = "|",       [OP_XOR] = "^",
        [OP_SHIFT_LEFT] = "<<", [OP_SHIFT_RIGHT] = ">>", [OP_EQUAL] = "==",   [OP_LESS] = "<"};
    struct value *left = value->operands[0], *right = value->operands[1];
    if (left->type->kind == TYPE_POINTER) {
        const struct type *type = left->op == OP_CONSTANT                                 ? right->type
                                  : right->op == OP_CONSTANT || left->type == right->type ? left->type
                                                                                          : type_pointer(AS_GENERIC);
        return TEXT("%s == %s", operand_as(printer, left, type), operand_as(printer, right, type));
    }
    const char *sign = signs[value->op];
    if (value->type->kind == TYPE_BOOL && value->op != OP_EQUAL && value->op != OP_LESS)
        sign = value->op == OP_AND ? "&&" : value->op == OP_OR ? "||" : "!=";
    const char *text =
        TEXT("%s %s %s", integer(printer, left, value->is_signed), sign, integer(printer, right, value->is_signed));
    bool is_exact = value->type->kind == TYPE_BOOL || (!value->is_signed && value->type->size >= 4);
    return is_exact ? text : TEXT("(%s)(%s)", type_name(value->type), text);
}

/* Whether it indexes a row or a member, whose bounds are not its variable's. An array of one may stand for any length.
 */
static bool indexes_row(struct value *value) {
    const struct variable *variable = address_of(value).variable;
    return value->row > 1 && value->operands[1]->op != OP_CONSTANT &&
           !(variable && variable->size == value->row * (int64_t)value->number);
}

static const char *moved_pointer(struct printer *printer, struct value *value) {
    struct value *index = value->operands[1];
    const char *base = operand_as(printer, value->operands[0], value->type);
    if (index->op == OP_CONSTANT) return TEXT("%s + %" PRId64 "L", base, (int64_t)(index->number * value->number));
    if (indexes_row(value))
        return TEXT("(*(%s uchar (*)[%" PRId64 "][%" PRIu64 "])%s)[(long)%s]", space_name(value->type->space),
                    value->row, value->number, base, operand(printer, index));
    if (value->number == 1) return TEXT("%s + (long)%s", base, operand(printer, index));
    return TEXT("%s + (long)(%s * %" PRIu64 "UL)", base, operand(printer, index), value->number);
}

/* An element of a private variable is spelled as one, so that the rewriter sees which variable is set. NULL if it is
 * none. */
static const char *element(struct printer *printer, struct value *pointer, const struct type *type) {
    struct address address = address_of(pointer);
    if (!address.variable || address.variable->space != AS_PRIVATE || element_of(address.variable) != type ||
        address.variable->parameter)
        return NULL;
    const char *index = NULL;
    for (; pointer->op == OP_OFFSET; pointer = pointer->operands[0]) {
        struct value *steps = pointer->operands[1];
        bool is_fixed = steps->op == OP_CONSTANT;
        int64_t bytes = (int64_t)(pointer->number * (is_fixed ? steps->number : 1));
        if (bytes % type->size || (!is_fixed && !pointer->is_inlined) || indexes_row(pointer)) return NULL;
        const char *term = is_fixed ? TEXT("%" PRId64 "UL", bytes / type->size) : operand(printer, steps);
        if (!is_fixed && bytes != type->size) term = TEXT("%s * %" PRId64 "UL", term, bytes / type->size);
        index = index ? TEXT("%s + %s", term, index) : term;
    }
    return TEXT("%s[(long)(%s)]", variable_name(printer, address.variable), index ? index : "0");
}

static const char *place_of(struct printer *printer, struct value *pointer, const struct type *type,
                            int64_t alignment) {
    const char *named = element(printer, pointer, type);
    if (named) return named;
    return TEXT("*(%s %s *)%s", space_name(pointer->type->space), access_type(printer, type, alignment),
                operand(printer, pointer));
}

static const char *accessed(struct printer *printer, const struct value *access) {
    const char *place = place_of(printer, access->operands[0], access->held, access->alignment);
    if (access->is_volatile && g_str_has_prefix(place, "*(")) place = TEXT("*(volatile %s", place + strlen("*("));
    return access->is_of_lane ? TEXT("(%s).s%" PRIx64, place, access->number) : place;
}

/* printf takes only literals for strings. */
static const char *for_printf(struct printer *printer, struct value *value, bool is_format) {
    struct address address = address_of(value);
    if (!address_is_safe(address, 1) || !address.variable->bytes) {
        if (is_format) refuse("the SPIR-V has a printf whose format is no literal, which clsan does not model");
        return operand(printer, value);
    }
    GString *text = g_string_new("\"");
    for (const unsigned char *at = address.variable->bytes + address.offset; *at; at++)
        g_string_append_printf(text, g_ascii_isprint(*at) && !strchr("\"\\?", *at) ? "%c" : "\\%03o", *at);
    return g_string_append_c(text, '"')->str;
}

static const char *filled_in(struct printer *printer, const struct value *value) {
    GString *text = g_string_new("");
    if (value->prototype) declare_once(printer, value->prototype);
    for (char *at = (char *)value->text; *at;) {
        if (*at != '$') {
            g_string_append_c(text, *at++);
            continue;
        }
        char form = *++at;
        long index = strtol(at + !g_ascii_isdigit(form), &at, 10);
        if (index >= value->count) refuse("the SPIR-V is invalid: an instruction lacks an operand");
        struct value *each = value->operands[index];
        g_string_append(text, form == '@'   ? space_name(each->type->space)
                              : form == '"' ? for_printf(printer, each, !index)
                                            : operand(printer, each));
    }
    return text->str;
}

static const char *vector(struct printer *printer, const struct value *value) {
    GString *text = g_string_new("");
    for (int i = 0; i < value->count; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", operand(printer, value->operands[i]));
    return TEXT("(%s)(%s)", type_name(value->type), text->str);
}

const char *computation(struct printer *printer, struct value *value) {
    struct value **operands = value->operands;
    const struct type *type = value->type;
    switch (value->op) {
    case OP_NOT: return TEXT("!%s", operand(printer, operands[0]));
    case OP_RESIZE: return TEXT("(%s)%s", type_name(type), integer(printer, operands[0], value->is_signed));
    case OP_BITCAST: return TEXT("as_%s(%s)", type_name(type), operand(printer, operands[0]));
    case OP_SELECT:
        return TEXT(type->kind == TYPE_INTEGER && type->size < 4 ? "(%4$s)(%1$s ? %2$s : %3$s)"
                                                                 : "%1$s ? %2$s : %3$s%4$.0s",
                    operand(printer, operands[0]), operand_as(printer, operands[1], type),
                    operand_as(printer, operands[2], type), type_name(type));
    case OP_OFFSET: return moved_pointer(printer, value);
    case OP_TO_INTEGER: return TEXT("(ulong)%s", operand_as(printer, operands[0], value->held));
    case OP_TO_POINTER: return TEXT("(%s)%s", type_name(type), operand(printer, operands[0]));
    case OP_TO_SPACE:
        return TEXT("to_%s(%s)", space_name(type->space), operand_as(printer, operands[0], type_pointer(AS_GENERIC)));
    case OP_VECTOR: return vector(printer, value);
    case OP_LANE: return TEXT("%s.s%" PRIx64, operand(printer, operands[0]), value->number);
    case OP_QUERY:
        return TEXT("(%s)%s(%s)", type_name(type), value->text, value->count ? operand(printer, operands[0]) : "");
    case OP_TEXT: return filled_in(printer, value);
    case OP_LOAD: return accessed(printer, value);
    case OP_STORE: return TEXT("%s = %s", accessed(printer, value), operand_as(printer, operands[1], value->held));
    case OP_COPY: {
        int64_t alignment = MIN(value->alignment, value->source_alignment);
        return TEXT("%s = %s", place_of(printer, operands[0], value->held, alignment),
                    place_of(printer, operands[1], value->held, alignment));
    }
    default: return binary(printer, value);
    }
}
