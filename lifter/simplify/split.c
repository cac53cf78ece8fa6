/* Cuts each private variable whose address goes nowhere into parts. A part that is only loaded and stored whole becomes
 * a value. That may show where more addresses go, so the pass is repeated. */
#include "lifter/simplify/passes.h"

struct part {
    int64_t begin, end;
    const struct type *type; /* NULL if it stays in memory */
    struct variable *variable;
};

struct cutting {
    GArray *parts; /* in order, and apart */
    bool escapes;
};

struct pass {
    GPtrArray *variables, *copies;
    GHashTable *promoted;
};

#define PART(variable, index) (&g_array_index((variable)->cutting->parts, struct part, index))

static bool may_be_cut(const struct variable *variable) {
    return variable && variable->cutting && !variable->cutting->escapes;
}

/* The index of the first part that ends after the byte. */
static unsigned part_from(const struct variable *variable, int64_t byte) {
    unsigned low = 0;
    for (unsigned high = variable->cutting->parts->len; low < high;) {
        unsigned middle = (low + high) / 2;
        if (PART(variable, middle)->end <= byte) low = middle + 1;
        else high = middle;
    }
    return low;
}

/* A pointer keeps its provenance only as a pointer. */
static const struct type *common_type(const struct type *a, const struct type *b) {
    if (!a || !b || a == b) return a == b ? a : NULL;
    if (a->kind == TYPE_EVENT || b->kind == TYPE_EVENT)
        return a->kind == TYPE_EVENT && b->kind == TYPE_INTEGER   ? a
               : b->kind == TYPE_EVENT && a->kind == TYPE_INTEGER ? b
                                                                  : NULL;
    return (b->kind == TYPE_POINTER && a->kind != TYPE_POINTER) || a->kind == TYPE_BOOL ? b : a;
}

/* Returns whether the parts have changed. */
static bool add_part(struct variable *variable, struct part part) {
    GArray *parts = variable->cutting->parts;
    unsigned at = part_from(variable, part.begin);
    while (at < parts->len && PART(variable, at)->begin < part.end) {
        struct part old = *PART(variable, at);
        bool is_same = old.begin == part.begin && old.end == part.end;
        part = (struct part){MIN(old.begin, part.begin), MAX(old.end, part.end),
                             is_same ? common_type(old.type, part.type) : NULL, NULL};
        if (part.begin == old.begin && part.end == old.end && part.type == old.type) return false;
        g_array_remove_index(parts, at);
    }
    g_array_insert_val(parts, at, part);
    return true;
}

/* What an index may reach. Only for the sake of pointers beside it is it held to the member array that it was written
 * for: a lambda's captures are one struct. */
static struct part reach_of(struct address address) {
    const struct variable *variable = address.variable;
    const struct type *type = variable->type;
    struct part whole = {.end = variable->size};
    if (!address.is_as_written || !type->holds_pointer) return whole;
    int64_t begin = -variable->start;
    while (type->kind == TYPE_STRUCT && type->count) {
        int64_t member = type->count - 1;
        while (member && begin + type->offsets[member] > address.offset) member--;
        begin += type->offsets[member];
        type = type->members[member];
    }
    bool is_inside = begin >= 0 && begin <= address.offset && address.offset < begin + type->size &&
                     begin + type->size <= variable->size;
    return type->element && is_inside ? (struct part){.begin = begin, .end = begin + type->size} : whole;
}

static bool add_access(struct address address, const struct type *type) {
    struct part part = {address.offset, address.offset + type->size, type->kind < TYPE_VECTOR ? type : NULL, NULL};
    return add_part(address.variable, address.is_exact ? part : reach_of(address));
}

static void note_operand(struct pass *pass, struct value *user, int position) {
    struct address address = address_of(user->operands[position]);
    struct variable *variable = address.variable;
    if (!variable || variable->space != AS_PRIVATE || variable->is_read_only) return;
    if (!variable->cutting) {
        variable->cutting = g_new0(struct cutting, 1);
        variable->cutting->parts = g_array_new(false, false, sizeof(struct part));
        g_ptr_array_add(pass->variables, variable);
    }
    if (user->op == OP_OFFSET) return;
    bool is_access = position < accessed_operands(user);
    if (!is_access || (address.is_exact && !address_is_safe(address, user->held->size)))
        variable->cutting->escapes = true;
    else if (user->op != OP_COPY) add_access(address, user->held);
}

static void note_uses(struct pass *pass, GPtrArray *values) {
    EACH (struct value, value, values) {
        for (int i = 0; i < value->count; i++)
            if (value->operands[i]->type->kind == TYPE_POINTER) note_operand(pass, value, i);
        if (value->op == OP_COPY) g_ptr_array_add(pass->copies, value);
    }
}

/* Such a copy is made part by part, and leaves out the bytes that nothing uses. Any other stays one access. */
static bool goes_by_parts(const struct value *copy) {
    struct address to = address_of(copy->operands[0]);
    return may_be_cut(to.variable) && to.is_exact && address_is_safe(address_of(copy->operands[1]), copy->held->size);
}

/* Returns whether any parts have changed. */
static bool follow_copy(const struct value *copy) {
    struct address to = address_of(copy->operands[0]), from = address_of(copy->operands[1]);
    int64_t size = copy->held->size, shift = from.offset - to.offset;
    bool changed = false;
    if (!goes_by_parts(copy)) {
        if (may_be_cut(to.variable)) changed |= add_access(to, copy->held);
        return (may_be_cut(from.variable) && add_access(from, copy->held)) || changed;
    }
    for (int64_t byte = to.offset; byte < to.offset + size;) {
        unsigned index = part_from(to.variable, byte);
        if (index == to.variable->cutting->parts->len || PART(to.variable, index)->begin >= to.offset + size) break;
        struct part whole = *PART(to.variable, index);
        struct part part = {MAX(whole.begin, to.offset), MIN(whole.end, to.offset + size), whole.type, NULL};
        if (part.end - part.begin != whole.end - whole.begin) {
            part.type = whole.type = NULL;
            changed |= add_part(to.variable, whole);
        }
        if (may_be_cut(from.variable))
            changed |= add_part(from.variable, (struct part){part.begin + shift, part.end + shift, part.type, NULL});
        byte = part.end;
    }
    return changed;
}

/* Returns whether it is now in other variables than itself. */
static bool make_parts(struct pass *pass, struct variable *variable) {
    bool is_cut = false;
    for (unsigned i = 0; i < variable->cutting->parts->len; i++) {
        struct part *part = PART(variable, i);
        struct variable model = *variable;
        model.size = part->end - part->begin;
        model.alignment = alignment_at(variable->alignment, part->begin);
        model.start = part->type ? 0 : variable->start + part->begin;
        model.type = part->type ? part->type : variable->type;
        model.cutting = NULL;
        is_cut |= part->type || model.size < variable->size;
        part->variable = is_cut ? variable_new(model) : variable;
        if (part->type) g_hash_table_add(pass->promoted, part->variable);
    }
    return is_cut;
}

static struct value *rebased(struct builder *builder, struct value *pointer, struct value *base) {
    pointer = current(pointer);
    if (pointer->op != OP_OFFSET) return base;
    struct value model = {OP_OFFSET, base->type, .number = pointer->number, .row = pointer->row};
    struct value *moved =
        append(builder, value_new(model, rebased(builder, pointer->operands[0], base), pointer->operands[1], NULL));
    moved->is_as_written = pointer->is_as_written;
    return moved;
}

/* The same place, in the part that has it now. */
static struct value *moved(struct builder *builder, struct value *pointer, int64_t further) {
    struct address address = address_of(pointer);
    if (!may_be_cut(address.variable)) return emit_offset(builder, pointer, further);
    int64_t byte = address.is_exact ? address.offset + further : reach_of(address).begin;
    const struct part *part = PART(address.variable, part_from(address.variable, byte));
    if (address.is_exact) return emit_offset(builder, part->variable->address, byte - part->begin);
    if (part->variable == address.variable) return pointer;
    return rebased(builder, pointer, emit_offset(builder, part->variable->address, -part->begin));
}

static void copy_parts(struct builder *builder, const struct value *copy) {
    struct address to = address_of(copy->operands[0]);
    int64_t size = copy->held->size;
    for (unsigned i = part_from(to.variable, to.offset);
         i < to.variable->cutting->parts->len && PART(to.variable, i)->begin < to.offset + size; i++) {
        const struct part *part = PART(to.variable, i);
        int64_t begin = MAX(part->begin - to.offset, 0), bytes = MIN(part->end - to.offset, size) - begin;
        struct value model = {OP_COPY, type_void(), bytes == size ? copy->held : type_bytes(bytes, false),
                              .alignment = alignment_at(copy->alignment, begin),
                              .source_alignment = alignment_at(copy->source_alignment, begin)};
        struct value *target = moved(builder, copy->operands[0], begin),
                     *source = moved(builder, copy->operands[1], begin);
        if (!part->type) append(builder, value_new(model, target, source, NULL));
        else
            emit_store(builder, part->type, target, emit_load(builder, part->type, source, model.source_alignment),
                       model.alignment);
    }
}

static void move_accesses(struct block *block) {
    GPtrArray *values = block->values;
    block->values = g_ptr_array_sized_new(values->len);
    EACH (struct value, value, values) {
        struct builder builder = {block, value->place, value->is_as_written};
        if (value->op == OP_COPY && goes_by_parts(value)) {
            copy_parts(&builder, value);
            continue;
        }
        for (int i = 0; i < accessed_operands(value); i++) value->operands[i] = moved(&builder, value->operands[i], 0);
        g_ptr_array_add(block->values, value);
    }
    g_ptr_array_free(values, true);
}

bool split_variables(struct function *function) {
    struct pass pass = {g_ptr_array_new(), g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
    EACH (struct block, block, function->blocks) {
        note_uses(&pass, block->phis);
        note_uses(&pass, block->values);
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = pass.copies->len; i--;) changed |= follow_copy(pass.copies->pdata[i]);
    }
    bool is_any_cut = false;
    EACH (struct variable, variable, pass.variables)
        if (may_be_cut(variable)) is_any_cut |= make_parts(&pass, variable) || !variable->cutting->parts->len;
    EACH (struct block, block, function->blocks)
        if (is_any_cut) move_accesses(block);
    EACH (struct variable, variable, pass.variables) variable->cutting = NULL;
    if (is_any_cut) promote_variables(function, pass.promoted);
    return is_any_cut;
}
