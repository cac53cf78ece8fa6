#include "rewriter/parse/unit.h"

#include "common/facts.h"
#include "rewriter/parse/preprocess.h"
#include "rewriter/parse/refuse.h"

#include <string.h>

#define VENDOR_HEADER "/clsan/vendor_builtins.h"

extern const char vendor_builtins[];

struct token *unit_token(const struct unit *unit, int index) {
    return TOKEN(unit->source->tokens, index);
}

/* The last token that starts at `offset` or before. */
static int token_at_offset(const struct unit *unit, unsigned offset) {
    int low = 0, high = (int)unit->source->tokens->len - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (unit_token(unit, middle)->text <= unit->source->text + offset) low = middle;
        else high = middle - 1;
    }
    return low;
}

static unsigned offset_of(CXSourceLocation location) {
    unsigned offset;
    clang_getFileLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

int unit_token_at(const struct unit *unit, CXSourceLocation location) {
    return token_at_offset(unit, offset_of(location));
}

void unit_extent(const struct unit *unit, CXCursor cursor, int *first, int *last) {
    CXSourceRange range = clang_getCursorExtent(cursor);
    *first = unit_token_at(unit, clang_getRangeStart(range));
    *last = MAX(*first, token_at_offset(unit, MAX(offset_of(clang_getRangeEnd(range)), 1) - 1));
}

int unit_closing(const struct unit *unit, int opening) {
    int at = opening;
    for (int depth = 0; at + 1 < (int)unit->source->tokens->len; at++) {
        const struct token *token = unit_token(unit, at);
        if (token->kind == TOKEN_MARK) depth += !!strchr("([{", *token->text) - !!strchr(")]}", *token->text);
        if (!depth) break;
    }
    return at;
}

bool unit_holds(CXCursor cursor) { return clang_Location_isFromMainFile(clang_getCursorLocation(cursor)); }

const char *unit_string(CXString string) {
    const char *text = g_intern_string(clang_getCString(string));
    clang_disposeString(string);
    return text;
}

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, CXClientData children) {
    (void)parent;
    g_array_append_val((GArray *)children, cursor);
    return CXChildVisit_Continue;
}

GArray *unit_children(CXCursor cursor) {
    GArray *children = g_array_new(false, false, sizeof(CXCursor));
    clang_visitChildren(cursor, collect, children);
    return children;
}

static char **arguments_for(const struct unit *unit, const json_t *dialect, bool full_header) {
    int version = (int)json_integer_value(json_object_get(dialect, "version"));
    if (unit->has_generic_pointers) version = MAX(version, 200);
    json_int_t cpp = json_integer_value(json_object_get(dialect, "cpp"));
    const char *standard = cpp > 100 ? "-cl-std=CLC++2021"
                           : cpp     ? "-cl-std=CLC++1.0"
                                     : g_strdup_printf("-cl-std=CL%d.%d", version / 100, version / 10 % 10);
    GStrvBuilder *arguments = g_strv_builder_new();
    g_strv_builder_add_many(arguments, "-x", cpp ? "clcpp" : "cl", "-target",
                            json_string_value(json_object_get(dialect, "target")), standard, "-isystem",
                            g_build_filename(llvm_directory(), "lib", "clang", "19", "include", NULL), "-nogpulib",
                            "-fasm", "-Wno-everything", "-ferror-limit=0", "-fno-spell-checking",
                            "-fbracket-depth=1024", "-Xclang", "-cl-ext=+all", NULL);
    if (!unit->has_generic_pointers)
        g_strv_builder_add_many(
            arguments, "-Xclang",
            "-cl-ext=-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue", NULL);
    if (json_is_true(json_object_get(dialect, "single_constants")))
        g_strv_builder_add(arguments, "-cl-single-precision-constant");
    if (full_header)
        g_strv_builder_add_many(arguments, "-cl-no-stdinc", "-include", "opencl-c.h", "-include", VENDOR_HEADER, NULL);
    return g_strv_builder_end(arguments);
}

struct error {
    int token;
    const char *text;
};

CXTranslationUnit unit_parse_variant(const struct unit *unit, const char *text) {
    struct CXUnsavedFile files[] = {{"unit.cl", text, strlen(text)},
                                    {VENDOR_HEADER, vendor_builtins, strlen(vendor_builtins)}};
    CXTranslationUnit parsed;
    if (clang_parseTranslationUnit2(clang_createIndex(0, 0), files->Filename, (const char *const *)unit->arguments,
                                    (int)g_strv_length(unit->arguments), files, G_N_ELEMENTS(files), 0, &parsed))
        refuse("clang cannot parse the source: libclang gave up");
    return parsed;
}

/* Returns an array of struct error. */
static GArray *try_parse(struct unit *unit, const char *text, const json_t *dialect, bool full_header) {
    unit->arguments = arguments_for(unit, dialect, full_header);
    unit->parsed = unit_parse_variant(unit, text);
    GArray *errors = g_array_new(false, false, sizeof(struct error));
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit->parsed); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit->parsed, i);
        if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error) continue;
        struct error error = {unit_token_at(unit, clang_getDiagnosticLocation(diagnostic)),
                              unit_string(clang_getDiagnosticSpelling(diagnostic))};
        g_array_append_val(errors, error);
    }
    return errors;
}

static char *describe(struct unit *unit, const struct error *error) {
    struct source_place place = source_place(unit->source, error->token, error->token);
    return g_strdup_printf("clang cannot parse the source: line %u%s%s: %s", place.line, place.file->name ? " of " : "",
                           place.file->name ? place.file->name : "", error->text);
}

/* The brace that opens the body of the function which holds `token`, or -1. */
static int body_around(const struct unit *unit, int token) {
    for (int at = 1; at <= token; at++) {
        if (!token_is(unit_token(unit, at), "{")) continue;
        int closing = unit_closing(unit, at);
        if (token <= closing) return token_is(unit_token(unit, at - 1), ")") ? at : -1;
        at = closing;
    }
    return -1;
}

/* A driver has built-ins that clang lacks. That must cost only the kernels that use them, so the bodies with errors are
 * emptied for the parser. Returns the text, or NULL if an error is elsewhere. */
static char *without_bad_bodies(struct unit *unit, GArray *errors) {
    char *text = g_strdup(unit->source->text);
    g_array_set_size(unit->bad_bodies, 0);
    for (unsigned i = 0, closing = 0, opening = 0; i < errors->len; i++) {
        const struct error *error = &g_array_index(errors, struct error, i);
        if (error->token > (int)opening && error->token <= (int)closing) continue;
        struct bad_body body = {body_around(unit, error->token), describe(unit, error)};
        if (body.opening < 0) return NULL;
        opening = (unsigned)body.opening;
        closing = (unsigned)unit_closing(unit, body.opening);
        const char *start = unit_token(unit, body.opening)->text + 1, *end = unit_token(unit, (int)closing)->text;
        if (end > start) memset(text + (start - unit->source->text), ' ', (size_t)(end - start));
        g_array_append_val(unit->bad_bodies, body);
    }
    return text;
}

/* Vendors' built-ins are only in clang's full header, which is slow; and NVIDIA has generic pointers in any version. Of
 * these ways to read the source, the first with the fewest errors is taken. */
static void parse(struct unit *unit, const json_t *dialect) {
    bool is_generic = unit->has_generic_pointers;
    GArray *fewest = NULL;
    int best = 0;
    for (int way = 0; way < (is_generic ? 2 : 3); way++) {
        unit->has_generic_pointers = is_generic || way == 2;
        GArray *errors = try_parse(unit, unit->source->text, dialect, way == 1);
        if (!errors->len) return;
        if (!fewest || errors->len < fewest->len) fewest = errors, best = way;
    }
    unit->has_generic_pointers = is_generic || best == 2;
    const char *text = without_bad_bodies(unit, fewest);
    if (!text || try_parse(unit, text, dialect, best == 1)->len)
        refuse("%s", describe(unit, &g_array_index(fewest, struct error, 0)));
}

void unit_require_parsed(const struct unit *unit, const struct declaration *function) {
    for (unsigned i = 0; i < unit->bad_bodies->len; i++) {
        const struct bad_body *body = &g_array_index(unit->bad_bodies, struct bad_body, i);
        if (body->opening >= function->first && body->opening <= function->last) refuse("%s", body->error);
    }
}

static enum CXChildVisitResult seek_program_variables(CXCursor cursor, CXCursor parent, CXClientData data) {
    struct unit *unit = data;
    if (parent.kind == CXCursor_TranslationUnit && !unit_holds(cursor)) return CXChildVisit_Continue;
    if (cursor.kind != CXCursor_VarDecl)
        return clang_isExpression(cursor.kind) ? CXChildVisit_Continue : CXChildVisit_Recurse;
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    unit->has_program_variables |= clang_getAddressSpace(type) == AS_GLOBAL && !clang_isConstQualifiedType(type);
    return CXChildVisit_Continue;
}

static bool ends_declaration(const struct token *token) {
    return token->kind == TOKEN_PRAGMA || token_is(token, ";") || token_is(token, "}");
}

static bool precedes_declaration(const struct token *token) {
    return ends_declaration(token) || token_is(token, "{") || token_is(token, ":");
}

/* A cursor's extent can leave out attributes at either end. */
static void list_function(struct unit *unit, CXCursor cursor) {
    struct declaration function = {.cursor = cursor,
                                   .name = unit_string(clang_getCursorSpelling(cursor)),
                                   .is_definition = clang_isCursorDefinition(cursor)};
    unit_extent(unit, cursor, &function.first, &function.last);
    while (function.first > 0 && !precedes_declaration(unit_token(unit, function.first - 1))) function.first--;
    while (!ends_declaration(unit_token(unit, function.last))) function.last++;
    for (int i = function.first; i < unit_token_at(unit, clang_getCursorLocation(cursor)); i++) {
        const struct token *token = unit_token(unit, i);
        function.is_kernel |= token_is(token, "kernel") || token_is(token, "__kernel") ||
                              token_is(token, "kernel_exec") || token_is(token, "__kernel_exec");
    }
    /* C++ names functions in more ways than clsan can find. */
    function.is_kept = unit->is_cpp && !function.is_kernel;
    g_array_append_val(unit->functions, function);
}

static enum CXChildVisitResult seek_functions(CXCursor cursor, CXCursor parent, CXClientData unit) {
    (void)parent;
    if (!unit_holds(cursor)) return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_FunctionTemplate ||
        cursor.kind == CXCursor_CXXMethod)
        list_function(unit, cursor);
    bool holds_functions = cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec ||
                           cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl ||
                           cursor.kind == CXCursor_ClassTemplate;
    return holds_functions ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static int by_place(const void *a, const void *b) {
    return ((const struct declaration *)a)->first - ((const struct declaration *)b)->first;
}

/* What was emptied may have been a struct with an attribute, or a literal, which would change what all code means. */
static void require_only_functions_emptied(const struct unit *unit) {
    for (unsigned i = 0; i < unit->bad_bodies->len; i++) {
        const struct bad_body *body = &g_array_index(unit->bad_bodies, struct bad_body, i);
        int closing = unit_closing(unit, body->opening);
        bool ends_function = false;
        for (unsigned j = 0; j < unit->functions->len; j++)
            ends_function |= g_array_index(unit->functions, struct declaration, j).last == closing;
        if (!ends_function) refuse("%s", body->error);
    }
}

struct unit *unit_parse(const json_t *preprocessed, const json_t *dialect) {
    struct unit *unit = g_new0(struct unit, 1);
    unit->source = source_from(preprocessed);
    unit->functions = g_array_new(false, false, sizeof(struct declaration));
    unit->bad_bodies = g_array_new(false, false, sizeof(struct bad_body));
    unit->named_strings = g_string_new("");
    unit->instances = g_hash_table_new(NULL, NULL);
    unit->is_cpp = json_integer_value(json_object_get(dialect, "cpp")) != 0;
    unit->types = g_hash_table_new(NULL, NULL);
    unit->has_generic_pointers = json_is_true(json_object_get(dialect, "generic"));
    if (!unit->source->tokens->len) return unit;

    parse(unit, dialect);
    CXCursor root = clang_getTranslationUnitCursor(unit->parsed);
    clang_visitChildren(root, seek_program_variables, unit);
    clang_visitChildren(root, seek_functions, unit);
    g_array_sort(unit->functions, by_place);
    require_only_functions_emptied(unit);
    return unit;
}
