/* Every kind of cursor and type that libclang has, and every function of clang's OpenCL header, must be on one of the
 * rewriter's lists. Both sets are read from the headers themselves, so a new clang cannot add one unnoticed. */
#include "rewriter/analyse/builtins.h"
#include "rewriter/parse/builder.h"
#include "tests/support/check.h"

#include <string.h>

struct tally {
    int seen, undecided;
};

static void count(struct tally *tally, bool is_decided, const char *name) {
    tally->seen++;
    tally->undecided += !is_decided;
    if (!is_decided) printf("no decision on %s\n", name);
}

/* References and attributes are parts of other things, and are never built. */
static bool can_be_in_a_function(enum CXCursorKind kind) {
    return clang_isExpression(kind) || clang_isStatement(kind) || clang_isDeclaration(kind);
}

static enum CXChildVisitResult visit_kind(CXCursor cursor, CXCursor parent, CXClientData tally) {
    if (cursor.kind != CXCursor_EnumConstantDecl) return CXChildVisit_Recurse;
    const char *name = unit_string(clang_getCursorSpelling(cursor)),
               *set = unit_string(clang_getCursorSpelling(parent));
    int value = (int)clang_getEnumConstantDeclValue(cursor);
    if (!strcmp(set, "CXTypeKind")) count(tally, type_kind_is_decided((enum CXTypeKind)value), name);
    if (!strcmp(set, "CXCursorKind") && can_be_in_a_function((enum CXCursorKind)value))
        count(tally, cursor_kind_is_decided((enum CXCursorKind)value), name);
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult visit_function(CXCursor cursor, CXCursor parent, CXClientData tally) {
    (void)parent;
    const char *name = unit_string(clang_getCursorSpelling(cursor));
    if (cursor.kind == CXCursor_FunctionDecl) count(tally, builtin_is_decided(name), name);
    return CXChildVisit_Continue;
}

static struct tally walk(const char *const *arguments, int argument_count, CXCursorVisitor visit) {
    struct CXUnsavedFile file = {"empty", "", 0};
    CXIndex index = clang_createIndex(0, 1);
    CXTranslationUnit unit = clang_parseTranslationUnit(index, file.Filename, arguments, argument_count, &file, 1, 0);
    CHECK(unit && !clang_getNumDiagnostics(unit));
    struct tally tally = {0};
    clang_visitChildren(clang_getTranslationUnitCursor(unit), visit, &tally);
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    printf("%d seen, %d with no decision\n", tally.seen, tally.undecided);
    return tally;
}

int main(void) {
    const char *own = "-isystem" CLSAN_LLVM_DIR "/lib/clang/19/include", *api = "-I" CLSAN_LLVM_DIR "/include";
    const char *const of_api[] = {"-xc", own, api, "-include", "clang-c/Index.h"};
    const char *const of_language[] = {"-xcl",          own,       "--target=spir64", "-cl-std=CL3.0",
                                       "-cl-no-stdinc", "-Xclang", "-cl-ext=+all",    "-include",
                                       "opencl-c.h"};
    struct tally kinds = walk(of_api, G_N_ELEMENTS(of_api), visit_kind);
    struct tally functions = walk(of_language, G_N_ELEMENTS(of_language), visit_function);
    CHECK(kinds.seen > 300 && functions.seen > 10000);
    CHECK(!builtin_is_decided("get_my_own_id") && !cursor_kind_is_decided(CXCursor_InvalidCode));
    return kinds.undecided || functions.undecided;
}
