#include "rewriter/parse/types.h"

#include "rewriter/parse/refuse.h"

#include <string.h>

static const struct scalar {
    enum CXTypeKind clang;
    enum type_kind kind;
    bool is_signed;
    const char *name;
} scalars[] = {
    {CXType_Void, TYPE_VOID, false, "void"},
    {CXType_Bool, TYPE_BOOL, false, "bool"},
    {CXType_Char_S, TYPE_INTEGER, true, "char"},
    {CXType_SChar, TYPE_INTEGER, true, "signed char"},
    {CXType_UChar, TYPE_INTEGER, false, "uchar"},
    {CXType_Short, TYPE_INTEGER, true, "short"},
    {CXType_UShort, TYPE_INTEGER, false, "ushort"},
    {CXType_Int, TYPE_INTEGER, true, "int"},
    {CXType_UInt, TYPE_INTEGER, false, "uint"},
    {CXType_Long, TYPE_INTEGER, true, "long"},
    {CXType_ULong, TYPE_INTEGER, false, "ulong"},
    {CXType_Half, TYPE_FLOAT, true, "half"},
    {CXType_Float16, TYPE_FLOAT, true, "_Float16"},
    {CXType_Float, TYPE_FLOAT, true, "float"},
    {CXType_Double, TYPE_FLOAT, true, "double"},
    /* In OpenCL these have 128 bits, which is more than a proof can follow. */
    {CXType_LongLong, TYPE_OTHER, true, "long long"},
    {CXType_ULongLong, TYPE_OTHER, false, "unsigned long long"},
    {CXType_Int128, TYPE_OTHER, true, "__int128"},
    {CXType_UInt128, TYPE_OTHER, false, "unsigned __int128"},
};

/* clang numbers its address spaces global, local, constant, private, generic, from 1; later ones are parts of global.
 * It gives a space that the source names by a number as that number. */
static enum address_space space_of(CXType clang) {
    unsigned number = clang_getAddressSpace(clang);
    if (number && strstr(unit_string(clang_getTypeSpelling(clang)), "address_space("))
        refuse("the kernel names an address space by its number, which clsan does not follow");
    return number <= AS_GENERIC ? (enum address_space)number : AS_GLOBAL;
}

const char *type_qualified(const struct type *type) {
    /* NVIDIA takes an unqualified pointer as generic, and refuses to pass it as __private. */
    static const char *const spaces[] = {"", "__global ", "__local ", "__constant ", "CLSAN_PRIVATE ", ""};
    char *qualifiers =
        g_strconcat(spaces[type->space], type->is_const ? "const " : "", type->is_volatile ? "volatile " : "", NULL);
    return type->kind == TYPE_POINTER ? g_strconcat(type->name, qualifiers, NULL)
                                      : g_strconcat(qualifiers, type->name, NULL);
}

/* To NVIDIA what a __typeof__ names is private already, so one is used only where nothing else will do, and whole. */
const char *type_pointer_to(const struct type *target) {
    if (target->kind != TYPE_ARRAY) return g_strconcat(type_qualified(target), " *", NULL);
    GString *lengths = g_string_new("");
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the rewriter frees nothing.
    for (; target->kind == TYPE_ARRAY; target = type_decayed(target)->element)
        g_string_append_printf(lengths, "[%d]", (int)target->count);
    return g_strdup_printf("__typeof__(%s (*)%s)", type_qualified(target), lengths->str);
}

static void point_at(struct type *type, const struct type *target) {
    type->kind = TYPE_POINTER;
    type->element = target;
    type->name = type_pointer_to(target);
}

const struct type *type_pointing_at(const struct type *target) {
    struct type *pointer = g_new0(struct type, 1);
    pointer->space = AS_PRIVATE;
    pointer->size = pointer->alignment = pointer->named_alignment = 8;
    point_at(pointer, target);
    return pointer;
}

const struct type *type_decayed(const struct type *type) {
    if (type->kind != TYPE_ARRAY) return type;
    struct type *target = g_memdup2(type->element, sizeof *type);
    target->space = type->space;
    target->is_const |= type->is_const;
    target->is_volatile |= type->is_volatile;
    return type_pointing_at(target);
}

/* A type as it was written, and as clang resolves it. `written` is the outermost pointer or array behind its typedefs,
 * or else the same as `canonical`. */
struct spelled {
    CXType written, canonical;
};

static void describe(struct unit *unit, struct type *type, struct spelled clang);

static void describe_by_spelling(struct unit *unit, struct type *type, struct spelled clang) {
    (void)unit;
    type->name = unit_string(clang_getTypeSpelling(clang_getUnqualifiedType(clang.canonical)));
}

static void describe_enum(struct unit *unit, struct type *type, struct spelled clang) {
    CXType integer = clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(clang.canonical)));
    describe(unit, type, (struct spelled){integer, integer});
    type->is_cpp_enum = unit->is_cpp;
    if (unit->is_cpp) describe_by_spelling(unit, type, clang);
}

static void describe_pointer(struct unit *unit, struct type *type, struct spelled clang) {
    point_at(type, type_from(unit, clang_getPointeeType(clang.written)));
    type->is_reference = clang.canonical.kind != CXType_Pointer;
}

/* Checks name a struct by its tag, so a tag must mean one struct wherever the twin may use it. */
static void claim_tag(const char *name, CXCursor declaration) {
    static GHashTable *scopes;
    if (!scopes) scopes = g_hash_table_new(g_str_hash, g_str_equal);
    bool is_inner = clang_getCursorLinkage(declaration) == CXLinkage_NoLinkage;
    int seen = GPOINTER_TO_INT(g_hash_table_lookup(scopes, name)) | 1 << is_inner;
    g_hash_table_insert(scopes, (void *)name, GINT_TO_POINTER(seen));
    if (seen == 3)
        refuse("a function has a '%s' of its own that hides the program's, which clsan does not follow", name);
}

/* A nameless struct gets a tag in the twin, so that checks can name its type. */
static void describe_record(struct unit *unit, struct type *type, struct spelled clang) {
    CXCursor declaration = clang_getTypeDeclaration(clang.canonical);
    type->is_union = declaration.kind == CXCursor_UnionDecl;
    if (unit->is_cpp || !unit_holds(declaration)) {
        describe_by_spelling(unit, type, clang);
        return;
    }
    const char *keyword = type->is_union ? "union" : "struct";
    int at = unit_token_at(unit, clang_getCursorLocation(declaration));
    struct token *token = unit_token(unit, at);
    if (!token_is(token, keyword)) {
        type->name = g_strdup_printf("%s %s", keyword, token_text(token));
        claim_tag(type->name, declaration);
        return;
    }
    while (!token_is(token, "{")) token++;
    if (!token->tag && !clang_Cursor_isAnonymousRecordDecl(declaration))
        token->tag = g_strdup_printf("clsan_tag%d", at);
    type->name = g_strdup_printf("%s %s", keyword, token->tag ? token->tag : "");
}

static void describe_array(struct unit *unit, struct type *type, struct spelled clang) {
    struct type *element = g_memdup2(type_from(unit, clang_getElementType(clang.written)), sizeof *element);
    element->space = AS_NONE;
    type->element = element;
    type->count = MAX(clang_getNumElements(clang.canonical), 0);
    type->name = g_strdup_printf("__typeof__(%s[%d])", type->element->name, (int)type->count);
}

static void describe_vector(struct unit *unit, struct type *type, struct spelled clang) {
    type->element = type_from(unit, clang_getElementType(clang.canonical));
    type->count = clang_getNumElements(clang.canonical);
    type->is_gnu_vector = clang.canonical.kind == CXType_Vector;
    bool is_standard = type->count == 3 || (type->count > 1 && type->count <= 16 && !(type->count & (type->count - 1)));
    if (type->is_gnu_vector)
        type->name = g_strdup_printf("__typeof__(%s __attribute__((vector_size(%d))))", type->element->name,
                                     (int)(type->count * type->element->size));
    else if (is_standard && type->element->kind != TYPE_BOOL && type->element->kind != TYPE_OTHER)
        type->name = g_strdup_printf("%s%d", type->element->name, (int)type->count);
    else refuse("the kernel has a vector of %d %s, which clsan does not follow", (int)type->count, type->element->name);
}

static void describe_atomic(struct unit *unit, struct type *type, struct spelled clang) {
    type->element = type_from(unit, clang_Type_getValueType(clang.canonical));
    type->name = g_strconcat("atomic_", type->element->name, NULL);
}

/* libclang has no kind for clk_event_t. */
static void describe_unexposed(struct unit *unit, struct type *type, struct spelled clang) {
    describe_by_spelling(unit, type, clang);
    if (strcmp(type->name, "clk_event_t") != 0)
        refuse("the kernel uses the type '%s', which clsan does not follow", type->name);
}

/* Every kind of type that is no scalar above. One with no `describe` is refused. */
static const struct decision {
    enum CXTypeKind first, last;
    enum type_kind kind;
    void (*describe)(struct unit *unit, struct type *type, struct spelled clang);
} decisions[] = {
    {CXType_Enum, CXType_Enum, TYPE_INTEGER, describe_enum},
    {CXType_Pointer, CXType_Pointer, TYPE_POINTER, describe_pointer},
    {CXType_LValueReference, CXType_RValueReference, TYPE_POINTER, describe_pointer},
    {CXType_Record, CXType_Record, TYPE_RECORD, describe_record},
    {CXType_ConstantArray, CXType_ConstantArray, TYPE_ARRAY, describe_array},
    {CXType_IncompleteArray, CXType_IncompleteArray, TYPE_ARRAY, describe_array},
    {CXType_ExtVector, CXType_ExtVector, TYPE_VECTOR, describe_vector},
    {CXType_Vector, CXType_Vector, TYPE_VECTOR, describe_vector},
    {CXType_Atomic, CXType_Atomic, TYPE_OTHER, describe_atomic},
    {CXType_OCLImage1dRO, CXType_OCLImage3dRW, TYPE_IMAGE, describe_by_spelling},
    {CXType_OCLSampler, CXType_OCLSampler, TYPE_SAMPLER, describe_by_spelling},
    {CXType_OCLEvent, CXType_OCLReserveID, TYPE_OTHER, describe_by_spelling},
    {CXType_Pipe, CXType_Pipe, TYPE_OTHER, describe_by_spelling},
    {CXType_OCLIntelSubgroupAVCMcePayload, CXType_OCLIntelSubgroupAVCImeDualReferenceStreamin, TYPE_OTHER,
     describe_by_spelling},
    {CXType_BlockPointer, CXType_BlockPointer, TYPE_BLOCK, describe_by_spelling},
    {CXType_NullPtr, CXType_NullPtr, TYPE_OTHER, describe_by_spelling},
    {CXType_Unexposed, CXType_Unexposed, TYPE_OTHER, describe_unexposed},
    /* Other names for a type, which a canonical type has none of. */
    {CXType_Typedef, CXType_Typedef, TYPE_OTHER, NULL},
    {CXType_Auto, CXType_Elaborated, TYPE_OTHER, NULL},
    {CXType_Attributed, CXType_Attributed, TYPE_OTHER, NULL},
    {CXType_BTFTagAttributed, CXType_BTFTagAttributed, TYPE_OTHER, NULL},
    /* Numbers that OpenCL lacks, and what only C++ and Objective-C have. */
    {CXType_Invalid, CXType_Invalid, TYPE_OTHER, NULL},
    {CXType_Char_U, CXType_Char_U, TYPE_OTHER, NULL},
    {CXType_Char16, CXType_Char32, TYPE_OTHER, NULL},
    {CXType_WChar, CXType_WChar, TYPE_OTHER, NULL},
    {CXType_LongDouble, CXType_LongDouble, TYPE_OTHER, NULL},
    {CXType_Overload, CXType_Float128, TYPE_OTHER, NULL},
    {CXType_ShortAccum, CXType_Ibm128, TYPE_OTHER, NULL},
    {CXType_Complex, CXType_Complex, TYPE_OTHER, NULL},
    {CXType_ObjCInterface, CXType_FunctionProto, TYPE_OTHER, NULL},
    {CXType_VariableArray, CXType_MemberPointer, TYPE_OTHER, NULL},
    {CXType_ObjCObject, CXType_ObjCTypeParam, TYPE_OTHER, NULL},
};

static const struct scalar *scalar_for(enum CXTypeKind kind) {
    for (size_t i = 0; i < G_N_ELEMENTS(scalars); i++)
        if (scalars[i].clang == kind) return &scalars[i];
    return NULL;
}

static const struct decision *decision_for(enum CXTypeKind kind) {
    for (size_t i = 0; i < G_N_ELEMENTS(decisions); i++)
        if (kind >= decisions[i].first && kind <= decisions[i].last) return &decisions[i];
    return NULL;
}

bool type_kind_is_decided(enum CXTypeKind kind) { return scalar_for(kind) || decision_for(kind); }

static void describe(struct unit *unit, struct type *type, struct spelled clang) {
    const struct scalar *scalar = scalar_for(clang.canonical.kind);
    if (scalar) {
        type->kind = scalar->kind;
        type->is_signed = scalar->is_signed;
        type->name = scalar->name;
        return;
    }
    const struct decision *decision = decision_for(clang.canonical.kind);
    if (!decision || !decision->describe)
        refuse("the kernel uses the type '%s', which clsan does not follow",
               unit_string(clang_getTypeSpelling(clang_getUnqualifiedType(clang.canonical))));
    type->kind = decision->kind;
    decision->describe(unit, type, clang);
}

static struct spelled behind_typedefs(CXType written, bool *has_attributes) {
    CXType canonical = clang_getCanonicalType(written);
    while (written.kind == CXType_Elaborated || written.kind == CXType_Typedef) {
        if (written.kind == CXType_Elaborated) {
            written = clang_Type_getNamedType(written);
            continue;
        }
        CXCursor declaration = clang_getTypeDeclaration(written);
        *has_attributes |= clang_Cursor_hasAttrs(declaration) != 0;
        written = clang_getTypedefDeclUnderlyingType(declaration);
    }
    return (struct spelled){written.kind == canonical.kind ? written : canonical, canonical};
}

const struct type *type_from(struct unit *unit, CXType clang) {
    static const struct type none = {.kind = TYPE_VOID, .name = "void"};
    if (clang.kind == CXType_Invalid) return &none;
    struct type *type = g_hash_table_lookup(unit->types, clang.data[0]);
    if (type) return type;
    bool has_attributes = false;
    struct spelled spelled = behind_typedefs(clang, &has_attributes);
    type = g_new(struct type, 1);
    *type = (struct type){.space = space_of(spelled.canonical),
                          .is_const = clang_isConstQualifiedType(spelled.canonical),
                          .is_volatile = clang_isVolatileQualifiedType(spelled.canonical),
                          .has_attributes = has_attributes,
                          .clang = spelled.canonical};
    describe(unit, type, spelled);
    bool has_size = type->kind != TYPE_VOID && !type->is_reference;
    type->size = has_size ? MAX(clang_Type_getSizeOf(spelled.canonical), 1) : 1;
    type->alignment = has_size ? MAX(clang_Type_getAlignOf(clang), 1) : 1;
    type->named_alignment = has_size ? MAX(clang_Type_getAlignOf(spelled.canonical), 1) : 1;
    g_hash_table_insert(unit->types, clang.data[0], type);
    return type;
}

struct pointer_search {
    struct unit *unit;
    bool is_found;
};

static enum CXVisitorResult seek_pointer(CXCursor field, CXClientData data) {
    struct pointer_search *search = data;
    search->is_found = type_holds_pointer(search->unit, type_from(search->unit, clang_getCursorType(field)));
    return search->is_found ? CXVisit_Break : CXVisit_Continue;
}

bool type_holds_pointer(struct unit *unit, const struct type *type) {
    if (type->kind == TYPE_ARRAY) return type_holds_pointer(unit, type->element);
    struct pointer_search search = {unit, type->kind == TYPE_POINTER};
    if (type->kind == TYPE_RECORD) clang_Type_visitFields(type->clang, seek_pointer, &search);
    return search.is_found;
}

bool type_is_integer(const struct type *type) { return type->kind == TYPE_INTEGER || type->kind == TYPE_BOOL; }

bool type_is_wide_integer(const struct type *type) { return type->kind == TYPE_OTHER && scalar_for(type->clang.kind); }

struct record_layout {
    struct unit *unit;
    char *letters;
    bool is_union, started;
};

static enum CXVisitorResult lay_out_field(CXCursor field, CXClientData data) {
    struct record_layout *record = data;
    if (clang_Cursor_isBitField(field)) refuse("the kernel uses bit-fields, which clsan does not follow");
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
    return type_is_wide_integer(type) ? '-' : 'p';
}

char *type_layout(struct unit *unit, const struct type *type) {
    if (type->clang.kind == CXType_Atomic) return type_layout(unit, type->element);
    char *letters = g_strnfill((gsize)type->size, '.');
    if (type->kind == TYPE_RECORD) {
        struct record_layout record = {unit, letters, type->is_union, false};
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
