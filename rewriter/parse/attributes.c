/* The attributes of functions and variables that change nothing which clsan models. libclang shows only those that
 * clang knows. Those of types need no list, as all that they do is in the sizes and offsets that libclang gives. */
#include "rewriter/parse/builder.h"

#include <string.h>

static const char *const harmless[] = {
    /* What the language has as keywords. */
    "kernel", "kernel_exec", "read_only", "write_only", "read_write", "_Alignas", "alignas", "_Noreturn",
    /* How a kernel is launched. */
    "reqd_work_group_size", "work_group_size_hint", "vec_type_hint", "intel_reqd_sub_group_size", "amdgpu_num_sgpr",
    "amdgpu_num_vgpr", "amdgpu_waves_per_eu", "amdgpu_flat_work_group_size", "amdgpu_max_num_work_groups", "nosvm",
    /* Layout, which libclang accounts for. */
    "aligned", "packed", "mode",
    /* Advice to the optimiser, the linker and the reader. */
    "always_inline", "noinline", "flatten", "gnu_inline", "optnone", "minsize", "hot", "cold", "const", "pure",
    "convergent", "noduplicate", "nomerge", "noreturn", "nothrow", "leaf", "nonnull", "returns_nonnull", "noescape",
    "align_value", "assume_aligned", "overloadable", "enable_if", "target", "used", "unused", "maybe_unused", "retain",
    "visibility", "internal_linkage", "nodebug", "artificial", "annotate", "deprecated", "warn_unused_result",
    "nodiscard", "format", "uninitialized", "loader_uninitialized", NULL};

void require_known_attributes(const struct builder *builder, CXCursor declaration) {
    if (!clang_Cursor_hasAttrs(declaration)) return;
    GArray *children = unit_children(declaration);
    for (unsigned i = 0; i < children->len; i++) {
        CXCursor child = g_array_index(children, CXCursor, i);
        if (!clang_isAttribute(child.kind) || child.kind == CXCursor_AsmLabelAttr || !unit_holds(child)) continue;
        char *name =
            token_text(unit_token(builder->unit, unit_token_at(builder->unit, clang_getCursorLocation(child))));
        if (g_str_has_suffix(name, "__")) name[strlen(name) - 2] = '\0';
        if (!g_strv_contains(harmless, name + (g_str_has_prefix(name, "__") ? 2 : 0)))
            refuse_cursor(builder, child, g_strdup_printf("the attribute '%s'", name));
    }
    g_array_free(children, true);
}
