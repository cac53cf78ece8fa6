/* Folds addresses, and loads whose result is known; and keeps a private variable's address from being mixed with
 * others, which would keep all of the variable in memory. */
#include "lifter/simplify/passes.h"

#include <string.h>

static struct value *nothing(const struct type *type) {
    return value_new((struct value){.op = OP_NOTHING, .type = type}, NULL);
}

/* Whether it is a known place in a private variable that may yet become values. */
static bool is_fixed(struct value *pointer, int64_t size) {
    struct address address = address_of(pointer);
    return address_is_safe(address, size) && address.variable->space == AS_PRIVATE && !address.variable->is_spill;
}

static struct value *pointer_in_argument(struct function *function, struct parameter *holder, int64_t offset) {
    EACH (struct parameter, parameter, function->parameters)
        if (parameter->holder == holder && parameter->offset == offset) return parameter->value;
    struct parameter *parameter = g_new(struct parameter, 1);
    *parameter = (struct parameter){.type = type_pointer(AS_GLOBAL), .holder = holder, .offset = offset};
    parameter->value = value_new((struct value){OP_PARAMETER, parameter->type, .parameter = parameter}, NULL);
    g_ptr_array_add(function->parameters, parameter);
    return parameter->value;
}

static struct value *fold_to_pointer(struct function *function, struct value *value) {
    struct value *number = value->operands[0];
    if (number->op == OP_TO_INTEGER) return number->operands[0];
    if (is_constant(number, 0)) return constant(value->type, 0);
    bool may_be_global = value->type->space == AS_GLOBAL || value->type->space == AS_GENERIC;
    if (!may_be_global || (number->op != OP_MEMBER && number->op != OP_PARAMETER)) return value;
    return pointer_in_argument(function, number->parameter, (int64_t)number->number);
}

/* The members of a parameter may not overlap. NULL if this one would. */
static struct value *member_of(struct parameter *parameter, int64_t offset, const struct type *type) {
    if (!parameter->members) parameter->members = g_ptr_array_new();
    EACH (struct value, member, parameter->members) {
        int64_t start = (int64_t)member->number;
        if (start == offset && member->type->size == type->size) return member;
        if (start < offset + type->size && offset < start + member->type->size) return NULL;
    }
    struct value *member =
        value_new((struct value){OP_MEMBER, type, .number = (uint64_t)offset, .parameter = parameter}, NULL);
    g_ptr_array_add(parameter->members, member);
    return member;
}

static struct value *load_known(struct builder *builder, struct value *load, struct address address) {
    const struct variable *variable = address.variable;
    const struct type *type = load->held;
    if (variable->query) {
        const struct type *lane = type_lane(variable->type);
        if (type->size > lane->size || address.offset % lane->size) return load;
        struct value *index = constant(type_integer(4), (uint64_t)(address.offset / lane->size));
        struct value query = {OP_QUERY, lane, .text = variable->query};
        if (variable->type->count == 4) query.type = variable->type;
        struct value *value = append(builder, value_new(query, variable->type->count == 3 ? index : NULL, NULL));
        if (variable->type->count == 4) value = emit_lane(builder, value, (int64_t)index->number);
        return emit_reinterpreted(builder, emit_resized(builder, value, type->size, false), type);
    }
    const struct type *plain = type->kind == TYPE_FLOAT ? type : type_integer(type->size);
    struct value *value = variable->parameter ? member_of(variable->parameter, address.offset, plain) : NULL;
    if (variable->bytes) {
        uint64_t bits = 0;
        memcpy(&bits, variable->bytes + address.offset, (size_t)type->size);
        value = constant(plain, GUINT64_FROM_LE(bits));
    }
    return value ? emit_reinterpreted(builder, value, type) : load;
}

/* The ids, by a dimension that is not known. */
static struct value *load_by_dimension(struct builder *builder, struct value *load, struct address address) {
    struct value *pointer = load->operands[0];
    if (address.variable->type->count != 3 || load->held != address.variable->type->element ||
        pointer->op != OP_OFFSET || current(pointer->operands[0]) != address.root ||
        pointer->number != (uint64_t)load->held->size)
        return load;
    return append(builder, value_new((struct value){OP_QUERY, load->held, .text = address.variable->query},
                                     emit_resized(builder, pointer->operands[1], 4, false), NULL));
}

static struct value *in_lanes(struct builder *builder, struct value *access) {
    const struct type *lane = access->held->element;
    struct value *vector = value_new((struct value){.op = OP_VECTOR, .type = access->held}, NULL);
    for (int64_t i = 0; i < access->held->count; i++) {
        struct value *pointer = emit_offset(builder, access->operands[0], i * lane->size);
        int64_t alignment = alignment_at(access->alignment, i * lane->size);
        if (access->op == OP_LOAD) value_add_operand(vector, emit_load(builder, lane, pointer, alignment));
        else emit_store(builder, lane, pointer, emit_lane(builder, access->operands[1], i), alignment);
    }
    return access->op == OP_LOAD ? append(builder, vector) : nothing(type_void());
}

static bool are_all_fixed(struct value *pointer, int64_t size) {
    pointer = current(pointer);
    if (pointer->op != OP_SELECT) return is_fixed(pointer, size);
    return are_all_fixed(pointer->operands[1], size) && are_all_fixed(pointer->operands[2], size);
}

static bool offers_fixed(struct value *pointer, int64_t size) {
    enum { MOST_CHOICES = 8 };
    for (int i = 0; i < MOST_CHOICES && pointer->op == OP_SELECT; i++, pointer = current(pointer->operands[2]))
        if (is_fixed(pointer->operands[1], size) || is_fixed(pointer->operands[2], size)) return true;
    return false;
}

/* The pointer, with the address of a copy in place of each fixed one. */
static struct value *with_spills(struct builder *builder, struct value *pointer, const struct value *load) {
    pointer = current(pointer);
    if (offers_fixed(pointer, load->held->size))
        return EMIT(builder, OP_SELECT, pointer->type, pointer->operands[0],
                    with_spills(builder, pointer->operands[1], load), with_spills(builder, pointer->operands[2], load));
    if (!is_fixed(pointer, load->held->size)) return pointer;
    struct variable *spill = variable_new((struct variable){.space = AS_PRIVATE,
                                                            .size = load->held->size,
                                                            .alignment = load->held->alignment,
                                                            .type = load->held,
                                                            .is_spill = true});
    emit_store(builder, load->held, spill->address, emit_load(builder, load->held, pointer, load->alignment),
               spill->alignment);
    return spill->address;
}

/* As after std::min, which returns a reference. */
static struct value *load_either(struct builder *builder, struct value *load) {
    struct value *choice = load->operands[0];
    if (load->held->kind == TYPE_VECTOR || !offers_fixed(choice, load->held->size)) return load;
    if (!are_all_fixed(choice, load->held->size))
        return emit_load(builder, load->held, with_spills(builder, choice, load), load->alignment);
    return EMIT(builder, OP_SELECT, load->type, choice->operands[0],
                emit_load(builder, load->held, choice->operands[1], load->alignment),
                emit_load(builder, load->held, choice->operands[2], load->alignment));
}

static struct value *fold_access(struct builder *builder, struct value *access) {
    struct address address = address_of(access->operands[0]);
    bool is_safe = address_is_safe(address, access->held->size);
    if (is_safe && access->held->kind == TYPE_VECTOR) return in_lanes(builder, access);
    if (access->op == OP_STORE) return access;
    if (!address.variable) return load_either(builder, access);
    if (!is_safe) return address.variable->query ? load_by_dimension(builder, access, address) : access;
    return address.variable->is_read_only ? load_known(builder, access, address) : access;
}

static struct value *fold_offset(struct builder *builder, struct value *value) {
    struct value *base = value->operands[0], *index = value->operands[1];
    if (is_constant(index, 0) || !value->number) return base;
    if (index->op != OP_CONSTANT) return value;
    int64_t bytes = (int64_t)(index->number * value->number);
    if (offers_fixed(base, 1))
        return EMIT(builder, OP_SELECT, base->type, base->operands[0], emit_offset(builder, base->operands[1], bytes),
                    emit_offset(builder, base->operands[2], bytes));
    const struct value *first = base->op == OP_OFFSET ? current(base->operands[1]) : NULL;
    if (!first || first->op != OP_CONSTANT) return value;
    return emit_offset(builder, current(base->operands[0]), (int64_t)((uint64_t)bytes + first->number * base->number));
}

static struct value *as_pointer(struct value *value) {
    return value->op == OP_TO_INTEGER ? current(value->operands[0]) : value;
}

static struct value *fold_equal(struct value *value) {
    struct address a = address_of(as_pointer(value->operands[0])), b = address_of(as_pointer(value->operands[1]));
    if ((address_is_safe(a, 0) && is_constant(b.root, 0) && b.is_exact && !b.offset) ||
        (address_is_safe(b, 0) && is_constant(a.root, 0) && a.is_exact && !a.offset))
        return constant(value->type, false);
    if (!address_is_safe(a, 1) || !address_is_safe(b, 1)) return value;
    return constant(value->type, a.variable == b.variable && a.offset == b.offset);
}

static struct value *fold_to_space(struct value *value) {
    const struct value *root = address_of(value->operands[0]).root;
    if (root->op != OP_VARIABLE && root->op != OP_PARAMETER) return value;
    return root->type == value->type ? value->operands[0] : constant(value->type, 0);
}

struct value *fold_pointer(struct function *function, struct builder *builder, struct value *value) {
    switch (value->op) {
    case OP_LOAD:
    case OP_STORE: return fold_access(builder, value);
    case OP_OFFSET: return fold_offset(builder, value);
    case OP_TO_POINTER: return fold_to_pointer(function, value);
    case OP_TO_SPACE: return fold_to_space(value);
    case OP_EQUAL: return fold_equal(value);
    default: return value;
    }
}

/* A phi with a fixed address becomes a choice of that address, by a phi of truths. */
struct value *fold_pointer_phi(struct builder *builder, struct value *phi) {
    int chosen = -1;
    for (int i = 0; phi->type->kind == TYPE_POINTER && i < phi->count; i++) {
        if (((struct block *)builder->block->predecessors->pdata[i])->order >= builder->block->order) return phi;
        if (is_fixed(phi->operands[i], 1)) chosen = i;
    }
    if (chosen < 0) return phi;
    struct value *which = value_new((struct value){OP_PHI, type_bool(), .block = builder->block}, NULL);
    struct value *others = value_new((struct value){OP_PHI, phi->type, .block = builder->block}, NULL);
    for (int i = 0; i < phi->count; i++) {
        value_add_operand(which, constant(type_bool(), i == chosen));
        value_add_operand(others, i == chosen ? nothing(phi->type) : phi->operands[i]);
        if (others->operands[i]->op == OP_NOTHING) others->operands[i] = nothing(phi->type);
    }
    g_ptr_array_add(builder->block->phis, which);
    g_ptr_array_add(builder->block->phis, others);
    struct address address = address_of(phi->operands[chosen]);
    return EMIT(builder, OP_SELECT, phi->type, which, emit_offset(builder, address.root, address.offset), others);
}
