/* The decision on each kind of libclang's cursors. */
#include "rewriter/parse/builder.h"

/* A kind has a builder, or is inert: a declaration that does nothing when it is reached. Any other is refused. */
static const struct decision {
    enum CXCursorKind first, last;
    node_builder *build;
    bool is_inert;
    const char *refused; /* what it is, for the user */
} decisions[] = {
#define MODELLED(kind, builder)                                                                                        \
    { CXCursor_##kind, CXCursor_##kind, builder, false, NULL }
#define INERT(first, last)                                                                                             \
    { CXCursor_##first, CXCursor_##last, NULL, true, NULL }
#define REFUSED(first, last, what)                                                                                     \
    { CXCursor_##first, CXCursor_##last, NULL, false, what }
    MODELLED(UnexposedExpr, build_unexposed),
    MODELLED(DeclRefExpr, build_reference),
    MODELLED(MemberRefExpr, build_member),
    MODELLED(CallExpr, build_call),
    MODELLED(BlockExpr, build_block),
    MODELLED(IntegerLiteral, build_leaf),
    MODELLED(FloatingLiteral, build_leaf),
    MODELLED(StringLiteral, build_leaf),
    MODELLED(CharacterLiteral, build_leaf),
    MODELLED(CXXBoolLiteralExpr, build_leaf),
    MODELLED(CXXNullPtrLiteralExpr, build_leaf),
    MODELLED(GNUNullExpr, build_leaf),
    MODELLED(UnaryExpr, build_leaf), /* sizeof and its like evaluate nothing */
    MODELLED(CXXThisExpr, build_this),
    MODELLED(ParenExpr, build_parentheses),
    MODELLED(UnaryOperator, build_unary),
    MODELLED(ArraySubscriptExpr, build_subscript),
    MODELLED(BinaryOperator, build_binary),
    MODELLED(CompoundAssignOperator, build_binary),
    MODELLED(ConditionalOperator, build_conditional),
    MODELLED(CStyleCastExpr, build_cast),
    MODELLED(CXXStaticCastExpr, build_cast),
    MODELLED(CXXReinterpretCastExpr, build_cast),
    MODELLED(CXXConstCastExpr, build_cast),
    MODELLED(CXXFunctionalCastExpr, build_cast),
    MODELLED(CXXAddrspaceCastExpr, build_cast),
    MODELLED(CompoundLiteralExpr, build_compound),
    MODELLED(InitListExpr, build_list),
    MODELLED(StmtExpr, build_statements),
    MODELLED(GenericSelectionExpr, build_generic),

    MODELLED(UnexposedStmt, build_plain_statement), /* one with attributes */
    MODELLED(LabelStmt, build_plain_statement),
    MODELLED(CompoundStmt, build_plain_statement),
    MODELLED(CaseStmt, build_plain_statement),
    MODELLED(DefaultStmt, build_plain_statement),
    MODELLED(IfStmt, build_plain_statement),
    MODELLED(SwitchStmt, build_plain_statement),
    MODELLED(GotoStmt, build_plain_statement),
    MODELLED(ContinueStmt, build_plain_statement),
    MODELLED(BreakStmt, build_plain_statement),
    MODELLED(ReturnStmt, build_plain_statement),
    MODELLED(NullStmt, build_plain_statement),
    MODELLED(WhileStmt, build_loop),
    MODELLED(DoStmt, build_loop),
    MODELLED(ForStmt, build_loop),
    MODELLED(GCCAsmStmt, build_asm),
    MODELLED(DeclStmt, build_declaration),

    INERT(StructDecl, EnumConstantDecl),
    INERT(FunctionDecl, ParmDecl), /* a prototype, or a variable that is defined elsewhere */
    INERT(TypedefDecl, TypedefDecl),
    INERT(NamespaceAlias, TypeAliasDecl),
    INERT(StaticAssert, StaticAssert),

    REFUSED(ImaginaryLiteral, ImaginaryLiteral, "complex numbers"),
    REFUSED(FixedPointLiteral, FixedPointLiteral, "fixed-point numbers"),
    REFUSED(AddrLabelExpr, AddrLabelExpr, "the address of a label"),
    REFUSED(IndirectGotoStmt, IndirectGotoStmt, "a computed goto"),
    REFUSED(BuiltinBitCastExpr, BuiltinBitCastExpr, "__builtin_bit_cast"),
    REFUSED(LambdaExpr, LambdaExpr, "a lambda"),
    REFUSED(CXXForRangeStmt, CXXForRangeStmt, "a loop over a range"),
    REFUSED(UnexposedDecl, UnexposedDecl, "a declaration of an unusual kind"),
    REFUSED(CXXMethod, ClassTemplatePartialSpecialization, "this part of C++"),
    REFUSED(CXXAccessSpecifier, CXXAccessSpecifier, "this part of C++"),
    REFUSED(CXXDynamicCastExpr, CXXDynamicCastExpr, "this part of C++"),
    REFUSED(CXXTypeidExpr, CXXTypeidExpr, "this part of C++"),
    REFUSED(CXXThrowExpr, CXXDeleteExpr, "this part of C++"),
    REFUSED(PackExpansionExpr, SizeOfPackExpr, "this part of C++"),
    REFUSED(ConceptSpecializationExpr, PackIndexingExpr, "this part of C++"),
    REFUSED(CXXCatchStmt, CXXTryStmt, "this part of C++"),
    REFUSED(ModuleImportDecl, TypeAliasTemplateDecl, "this part of C++"),
    REFUSED(FriendDecl, ConceptDecl, "this part of C++"),
    REFUSED(ObjCInterfaceDecl, ObjCCategoryImplDecl, "Objective-C"),
    REFUSED(ObjCSynthesizeDecl, ObjCDynamicDecl, "Objective-C"),
    REFUSED(ObjCMessageExpr, ObjCMessageExpr, "Objective-C"),
    REFUSED(ObjCStringLiteral, ObjCBridgedCastExpr, "Objective-C"),
    REFUSED(ObjCBoolLiteralExpr, ObjCSelfExpr, "Objective-C"),
    REFUSED(ObjCAvailabilityCheckExpr, ObjCAvailabilityCheckExpr, "Objective-C"),
    REFUSED(ObjCAtTryStmt, ObjCForCollectionStmt, "Objective-C"),
    REFUSED(SEHTryStmt, MSAsmStmt, "Microsoft's extensions"),
    REFUSED(ArraySectionExpr, ArraySectionExpr, "OpenMP"),
    REFUSED(OMPArrayShapingExpr, OMPIteratorExpr, "OpenMP"),
    REFUSED(OMPParallelDirective, OpenACCLoopConstruct, "OpenMP or OpenACC"),
};

static const struct decision *decision_for(enum CXCursorKind kind) {
    for (size_t i = 0; i < G_N_ELEMENTS(decisions); i++)
        if (kind >= decisions[i].first && kind <= decisions[i].last) return &decisions[i];
    return NULL;
}

bool cursor_kind_is_decided(enum CXCursorKind kind) { return decision_for(kind) != NULL; }

void refuse_cursor(const struct builder *builder, CXCursor cursor, const char *what) {
    int at = unit_token_at(builder->unit, clang_getCursorLocation(cursor));
    struct source_place place = source_place(builder->unit->source, at, at);
    refuse("the kernel uses %s on line %u%s%s, which clsan does not follow", what, place.line,
           place.file->name ? " of " : "", place.file->name ? place.file->name : "");
}

static _Noreturn void refuse_kind(const struct builder *builder, CXCursor cursor) {
    const struct decision *decision = decision_for(cursor.kind);
    refuse_cursor(builder, cursor,
                  decision && decision->refused ? decision->refused
                                                : unit_string(clang_getCursorKindSpelling(cursor.kind)));
}

struct node *build_by_kind(struct builder *builder, struct node *node, struct syntax syntax) {
    const struct decision *decision = decision_for(syntax.cursor.kind);
    if (!decision || !decision->build) refuse_kind(builder, syntax.cursor);
    return decision->build(builder, node, syntax);
}

void require_inert(struct builder *builder, CXCursor declaration) {
    const struct decision *decision = decision_for(declaration.kind);
    if (!decision || !decision->is_inert) refuse_kind(builder, declaration);
}
