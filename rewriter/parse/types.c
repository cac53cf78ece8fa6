#include "rewriter/parse/types.h"

#include <string.h>

static const struct scalar {
    enum CXTypeKind clang;
    enum type_kind kind;
    bool is_signed;
    const char *name;
} scalars[] = {
    {CXType_Void, TYPE_VOID, false, "void"},        {CXType_Bool, TYPE_BOOL, false, "bool"},
    {CXType_Char_S, TYPE_INTEGER, true, "char"},    {CXType_SChar, TYPE_INTEGER, true, "signed char"},
    {CXType_UChar, TYPE_INTEGER, false, "uchar"},   {CXType_Short, TYPE_INTEGER, true, "short"},
    {CXType_UShort, TYPE_INTEGER, false, "ushort"}, {CXType_Int, TYPE_INTEGER, true, "int"},
    {CXType_UInt, TYPE_INTEGER, false, "uint"},     {CXType_Long, TYPE_INTEGER, true, "long"},
    {CXType_ULong, TYPE_INTEGER, false, "ulong"},   {CXType_Half, TYPE_FLOAT, true, "half"},
    {CXType_Float, TYPE_FLOAT, true, "float"},      {CXType_Double, TYPE_FLOAT, true, "double"},
};

/* clang numbers its address spaces global, local, constant, private, generic, from 1. */
static enum address_space space_of(CXType clang) {
    unsigned number = clang_getAddressSpace(clang);
    return number <= AS_GENERIC ? (enum address_space)number : AS_GLOBAL;
}

const char *type_qualified(const struct type *type) {
    /* NVIDIA takes an unqualified pointer as generic, and refuses to pass it as __private. */
    static const char *const spaces[] = {"", "__global ", "__local ", "__constant ", "CLSAN_PRIVATE ", ""};
    char *qualifiers =
        g_strconcat(spaces[type->space], type->is_const ? "const " : "", type->is_volatile ? "volatile " : "", NULL);
    /* It also takes an address space inside a __typeof__ for the outer type's own. */
    if (type->kind == TYPE_POINTER) return g_strconcat(type_qualified(type->element), " *", qualifiers, NULL);
    return g_strconcat(qualifiers, type->name, NULL);
}

static void point_at(struct type *type, const struct type *target) {
    type->kind = TYPE_POINTER;
    type->element = target;
    type->name = g_strdup_printf("__typeof__(%s *)", type_qualified(target));
}

const struct type *type_decayed(const struct type *type) {
    if (type->kind != TYPE_ARRAY) return type;
    struct type *target = g_memdup2(type->element, sizeof *type), *pointer = g_new0(struct type, 1);
    target->space = type->space;
    target->is_const |= type->is_const;
    target->is_volatile |= type->is_volatile;
    pointer->space = AS_PRIVATE;
    pointer->size = pointer->alignment = 8;
    point_at(pointer, target);
    return pointer;
}

/* A nameless struct gets a tag in the twin, so that checks can name its type. */
static const char *record_name(struct unit *unit, CXType clang) {
    CXCursor declaration = clang_getTypeDeclaration(clang);
    if (!unit_holds(declaration)) return unit_string(clang_getTypeSpelling(clang_getUnqualifiedType(clang)));
    const char *keyword = declaration.kind == CXCursor_UnionDecl ? "union" : "struct";
    int at = unit_token_at(unit, clang_getCursorLocation(declaration));
    struct token *token = unit_token(unit, at);
    if (!token_is(token, keyword)) return g_strdup_printf("%s %s", keyword, token_text(token));
    while (!token_is(token, "{")) token++;
    if (!token->tag && !clang_Cursor_isAnonymousRecordDecl(declaration))
        token->tag = g_strdup_printf("clsan_tag%d", at);
    return g_strdup_printf("%s %s", keyword, token->tag ? token->tag : "");
}

static void describe(struct unit *unit, struct type *type, CXType clang) {
    for (size_t i = 0; i < G_N_ELEMENTS(scalars); i++) {
        if (scalars[i].clang != clang.kind) continue;
        type->kind = scalars[i].kind;
        type->is_signed = scalars[i].is_signed;
        type->name = scalars[i].name;
        return;
    }
    switch (clang.kind) {
    case CXType_Enum:
        describe(unit, type, clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(clang))));
        return;
    case CXType_Pointer: point_at(type, type_from(unit, clang_getPointeeType(clang))); return;
    case CXType_Record:
        type->kind = TYPE_RECORD;
        type->name = record_name(unit, clang);
        return;
    case CXType_ExtVector:
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
        type->kind = clang.kind == CXType_ExtVector ? TYPE_VECTOR : TYPE_ARRAY;
        type->element = type_from(unit, clang_getElementType(clang));
        type->count = MAX(clang_getNumElements(clang), 0);
        type->name = g_strdup_printf(type->kind == TYPE_VECTOR ? "%s%d" : "__typeof__(%s[%d])", type->element->name,
                                     (int)type->count);
        return;
    case CXType_Atomic:
        type->element = type_from(unit, clang_Type_getValueType(clang));
        type->name = g_strconcat("atomic_", type->element->name, NULL);
        return;
    default:
        type->name = unit_string(clang_getTypeSpelling(clang_getUnqualifiedType(clang)));
        if (clang.kind == CXType_OCLSampler) type->kind = TYPE_SAMPLER;
        if (clang.kind >= CXType_OCLImage1dRO && clang.kind <= CXType_OCLImage3dRW) type->kind = TYPE_IMAGE;
    }
}

const struct type *type_from(struct unit *unit, CXType clang) {
    static const struct type none = {.kind = TYPE_VOID, .name = "void"};
    clang = clang_getCanonicalType(clang);
    if (clang.kind == CXType_Invalid) return &none;
    struct type *type = g_hash_table_lookup(unit->types, clang.data[0]);
    if (type) return type;
    type = g_new(struct type, 1);
    *type = (struct type){.kind = TYPE_OTHER,
                          .space = space_of(clang),
                          .is_const = clang_isConstQualifiedType(clang),
                          .is_volatile = clang_isVolatileQualifiedType(clang),
                          .clang = clang};
    describe(unit, type, clang);
    bool has_size =
        type->kind != TYPE_VOID && (type->kind != TYPE_OTHER || type->element || clang.kind == CXType_OCLEvent);
    type->size = has_size ? MAX(clang_Type_getSizeOf(clang), 1) : 1;
    type->alignment = has_size ? MAX(clang_Type_getAlignOf(clang), 1) : 1;
    g_hash_table_insert(unit->types, clang.data[0], type);
    return type;
}

bool type_is_integer(const struct type *type) { return type->kind == TYPE_INTEGER || type->kind == TYPE_BOOL; }

struct record_layout {
    struct unit *unit;
    char *letters;
    bool is_union, started;
};

static enum CXVisitorResult lay_out_field(CXCursor field, CXClientData data) {
    struct record_layout *record = data;
    const struct type *type = type_from(record->unit, clang_getCursorType(field));
    if (type->kind == TYPE_ARRAY && !type->count) return CXVisit_Continue;
    char *own = type_layout(record->unit, type), *letters = record->letters + clang_Cursor_getOffsetOfField(field) / 8;
    if (record->is_union && record->started) {
        for (int64_t i = 0; letters[i]; i++)
            if (i >= type->size || own[i] == '.') letters[i] = '.';
    } else memcpy(letters, own, (size_t)type->size);
    record->started = true;
    g_free(own);
    return CXVisit_Continue;
}

static char scalar_letter(const struct type *type) {
    unsigned width = (unsigned)__builtin_ctzll((uint64_t)type->size) & 3;
    if (type->kind == TYPE_FLOAT) return "-hfd"[width];
    if (type_is_integer(type)) return (type->is_signed ? "csil" : "CSIL")[width];
    return 'p';
}

char *type_layout(struct unit *unit, const struct type *type) {
    if (type->clang.kind == CXType_Atomic) return type_layout(unit, type->element);
    char *letters = g_strnfill((gsize)type->size, '.');
    if (type->kind == TYPE_RECORD) {
        struct record_layout record = {unit, letters, g_str_has_prefix(type->name, "union "), false};
        clang_Type_visitFields(type->clang, lay_out_field, &record);
    } else if (type->kind == TYPE_VECTOR || type->kind == TYPE_ARRAY) {
        char *each = type_layout(unit, type->element);
        for (int64_t i = 0; i < type->count; i++)
            memcpy(letters + i * type->element->size, each, (size_t)type->element->size);
        g_free(each);
    } else {
        memset(letters, '-', (size_t)type->size);
        letters[0] = scalar_letter(type);
    }
    return letters;
}
