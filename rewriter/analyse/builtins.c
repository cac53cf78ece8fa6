#include "rewriter/analyse/builtins.h"

#include "rewriter/analyse/analyse.h"

#include <stdlib.h>
#include <string.h>

#define WIDTH "(2|3|4|8|16)"
#define ROUNDING "(_rt[eznp])?"
#define MATHS                                                                                                          \
    "(a?(cos|sin|tan)(h|pi)?|atan2(pi)?|cbrt|ceil|copysign|erfc?|exp(2|10|m1)?|fabs|fdim|floor|fma|fmax|fmin|fmod|"    \
    "hypot|ilogb|ldexp|[lt]gamma|log(2|10|1p|b)?|mad|maxmag|minmag|nextafter|pow[nr]?|remainder|rint|rootn|round|"     \
    "r?sqrt|trunc|is(finite|inf|nan|normal)|signbit)"
#define OPERATION "(add|sub|and|nand|or|xor|min|max)"

/* The first row whose pattern is all of a name applies. A name in no row may do anything. */
static const struct row {
    const char *pattern;
    enum builtin_kind kind;
    uint64_t varies;
    enum query query;
} rows[] = {
    {"get_global_id", BUILTIN_QUERY, VARIES_WITH_GROUP | VARIES_WITH_ITEM, QUERY_GLOBAL_ID},
    {"get_local_id", BUILTIN_QUERY, VARIES_WITH_ITEM, QUERY_LOCAL_ID},
    {"get_group_id", BUILTIN_QUERY, VARIES_WITH_GROUP, QUERY_GROUP_ID},
    {"get_global_size", BUILTIN_QUERY, 0, QUERY_GLOBAL_SIZE},
    {"get_local_size", BUILTIN_QUERY, 0, QUERY_LOCAL_SIZE},
    {"get_num_groups", BUILTIN_QUERY, 0, QUERY_GROUP_COUNT},
    {"get_global_offset", BUILTIN_QUERY, 0, QUERY_GLOBAL_OFFSET},
    {"get_enqueued_local_size", BUILTIN_QUERY, 0, QUERY_ENQUEUED_LOCAL_SIZE},
    {"get_work_dim", BUILTIN_QUERY, 0, QUERY_DIMENSIONS},
    {"get_global_linear_id", BUILTIN_PURE, VARIES_WITH_GROUP | VARIES_WITH_ITEM, 0},
    {"get_local_linear_id", BUILTIN_PURE, VARIES_WITH_ITEM, 0},
    {"get_(enqueued_num_sub_groups|num_sub_groups|max_sub_group_size)", BUILTIN_PURE, VARIES_WITH_DATA, 0},
    {"get_sub_group_(id|local_id|size|(eq|ge|gt|le|lt)_mask)|clock_read_\\w+", BUILTIN_PURE, VARIES_WITH_ANYTHING, 0},

    {MATHS "|nan|(half|native)_(" MATHS "|divide|recip)", BUILTIN_PURE, 0, 0},
    {"abs(_diff)?|(add|sub|mad)_sat|r?hadd|clamp|c[lt]z|(mad|mul)(_hi|24)|max|min|rotate|upsample|popcount|"
     "bit_reverse|bitfield_(insert|extract_(un)?signed)|dot(_acc_sat)?(_4x8packed_\\w+)?",
     BUILTIN_PURE, 0, 0},
    {"degrees|radians|mix|(smooth)?step|sign|cross|(fast_)?(distance|length|normalize)|any|all|(bit)?select|shuffle2?|"
     "is((not)?equal|(greater|less)(equal)?|lessgreater|(un)?ordered)",
     BUILTIN_PURE, 0, 0},
    {"convert_(u?(char|short|int|long)|half|float|double)" WIDTH "?(_sat)?" ROUNDING, BUILTIN_PURE, 0, 0},
    {"amd_(bfe|bfm|bitalign|bytealign|lerp|(max|min|median)3|m?q?sad(4|d|hi|w)?|pack|unpack[0-3])|"
     "arm_dot(_acc(_sat)?)?|intel_convert_\\w+",
     BUILTIN_PURE, 0, 0},
    {"__builtin_(" MATHS "f?|bswap\\d+|bitreverse\\d+|rotate(left|right)\\d+|(clz|ctz|ffs|popcount|parity|abs)l*|"
     "inff?|huge_valf?|expect|assume|unreachable|trap|classify_type|(elementwise|reduce)_\\w+)",
     BUILTIN_PURE, 0, 0},
    {"__builtin_(constant_p|object_size|amdgcn_([su]+dot\\d|fdot2|perm|alignb(it|yte)|[su]bfe|rcpf?|rsqf?|fractf?|"
     "fmed3f|mbcnt_(lo|hi)|read(first)?lane|ds_(b?permute|swizzle)|(mov|update)_dpp))",
     BUILTIN_PURE, VARIES_WITH_ANYTHING, 0},
    {"ndrange_[123]D|get_default_queue|is_valid_(event|reserve_id)", BUILTIN_OBSERVER, VARIES_WITH_ANYTHING, 0},
    {"get_image_(width|height|depth|dim|array_size|channel_(data_type|order)|num_(mip_levels|samples))",
     BUILTIN_OBSERVER, VARIES_WITH_DATA, 0},
    {"printf|get_fence|(__builtin_)?prefetch|__builtin_nanf?|__devicelib_assert_fail", BUILTIN_OBSERVER,
     VARIES_WITH_ANYTHING, 0},
    {"(__)?to_(global|local|private)|__builtin_assume_aligned", BUILTIN_SAME_POINTER, 0, 0},

    {"vload" WIDTH "|vloada?_half" WIDTH "?", BUILTIN_VECTOR_LOAD, 0, 0},
    {"vstore" WIDTH "|vstorea?_half" WIDTH "?" ROUNDING, BUILTIN_VECTOR_STORE, 0, 0},
    {"sincos|fract|frexp|lgamma_r|modf|remquo|__builtin_[su]?(add|sub|mul)l*_overflow", BUILTIN_SECOND_RESULT, 0, 0},
    {"read_image(f|h|i|ui)", BUILTIN_IMAGE_READ, VARIES_WITH_DATA, 0},
    {"write_image(f|h|i|ui)", BUILTIN_IMAGE_WRITE, 0, 0},
    {"async_work_group_(strided_)?copy", BUILTIN_COPY, 0, 0},
    {"wait_group_events", BUILTIN_WAIT, 0, 0},

    {"(work_group_)?barrier", BUILTIN_BARRIER, 0, 0},
    {"sub_group_barrier", BUILTIN_SUB_GROUP_BARRIER, 0, 0},
    {"(read_|write_)?mem_fence|atomic_work_item_fence|__(c11_)?atomic_thread_fence|__sync_synchronize", BUILTIN_FENCE,
     0, 0},
    {"atom(ic)?_(" OPERATION "|xchg|inc|dec|cmpxchg)|atomic_init|"
     "atomic_(load|store|exchange|compare_exchange_(strong|weak)|fetch_" OPERATION "|flag_(clear|test_and_set))"
     "(_explicit)?|"
     "__(c11|opencl)_atomic_(init|load|store|exchange|compare_exchange_(strong|weak)|fetch_" OPERATION ")|"
     "__atomic_((load|store|exchange|compare_exchange)_n|fetch_" OPERATION "|" OPERATION "_fetch)|"
     "__sync_(fetch_and_" OPERATION "|" OPERATION "_and_fetch|(val|bool)_compare_and_swap|lock_(test_and_set|release))",
     BUILTIN_ATOMIC, VARIES_WITH_ANYTHING, 0},

    {"work_group_scan_(in|ex)clusive_\\w+", BUILTIN_COLLECTIVE, VARIES_WITH_ANYTHING, 0},
    {"work_group_(all|any|broadcast|reduce_\\w+)", BUILTIN_COLLECTIVE, VARIES_WITH_DATA | VARIES_WITH_GROUP, 0},
    {"(intel_)?sub_group_(non_uniform_|clustered_)?(all(_equal)?|any|elect|broadcast(_first)?|(inverse_)?ballot\\w*|"
     "reduce_\\w+|scan_\\w+|shuffle\\w*|rotate)",
     BUILTIN_COLLECTIVE, VARIES_WITH_ANYTHING, 0},

    {"intel_sub_group_(block_(read|write)\\w*|avc_\\w+|ime_\\w+)|__builtin_mem(cpy|set|move)", BUILTIN_UNSEEN,
     VARIES_WITH_ANYTHING, 0},
    {"((work|sub)_group_)?(reserve_|commit_)?(read|write)_pipe|get_pipe_(num|max)_packets", BUILTIN_UNSEEN,
     VARIES_WITH_ANYTHING, 0},
    {"enqueue_(kernel|marker)|get_kernel_\\w+|(retain|release|create_user)_event|set_user_event_status|"
     "capture_event_profiling_info",
     BUILTIN_UNSEEN, VARIES_WITH_ANYTHING, 0},
};

static const struct row *row_for(const char *name) {
    static GRegex *patterns[G_N_ELEMENTS(rows)];
    static GHashTable *known;
    if (!known) known = g_hash_table_new(g_str_hash, g_str_equal);
    if (g_hash_table_contains(known, name)) return g_hash_table_lookup(known, name);
    const struct row *found = NULL;
    for (size_t i = 0; !found && i < G_N_ELEMENTS(rows); i++) {
        if (!patterns[i]) patterns[i] = g_regex_new(g_strdup_printf("^(?:%s)$", rows[i].pattern), 0, 0, NULL);
        if (g_regex_match(patterns[i], name, 0, NULL)) found = &rows[i];
    }
    g_hash_table_insert(known, g_strdup(name), (void *)found);
    return found;
}

bool builtin_is_decided(const char *name) { return row_for(name) != NULL; }

static bool takes_memory(const struct node *call) {
    for (int i = 0; i < call->count; i++)
        if (call->kids[i]->type->kind == TYPE_POINTER || call->kids[i]->type->kind == TYPE_IMAGE) return true;
    return false;
}

static bool is_pointer_at(const struct node *call, int position) {
    return position >= 0 && position < call->count && call->kids[position]->type->kind == TYPE_POINTER;
}

/* Each of these returns whether the call has the arguments that its kind has in the language. */
static bool describe_access(struct builtin *builtin, const struct node *call, int pointer) {
    if (!is_pointer_at(call, pointer)) return false;
    builtin->pointer = pointer;
    builtin->size = call->kids[pointer]->type->element->size;
    builtin->alignment = call->kids[pointer]->type->element->named_alignment;
    return true;
}

static bool describe_vector_access(struct builtin *builtin, const struct node *call) {
    builtin->reads = builtin->kind == BUILTIN_VECTOR_LOAD;
    builtin->writes = !builtin->reads;
    if (call->count != 2 + builtin->writes || !describe_access(builtin, call, call->count - 1)) return false;
    int64_t lanes = MAX(strtol(call->name + strcspn(call->name, "0123456789"), NULL, 10), 1);
    bool is_aligned = strstr(call->name, "a_half") != NULL;
    builtin->offset = call->count - 2;
    builtin->stride = builtin->size * (is_aligned && lanes == 3 ? 4 : lanes);
    builtin->size *= lanes;
    if (is_aligned) builtin->alignment = builtin->stride;
    return true;
}

static bool describe_atomic(struct builtin *builtin, const struct node *call) {
    if (!describe_access(builtin, call, 0)) return false;
    const char *name = call->name;
    bool is_load = strstr(name, "_load"), is_clangs = g_str_has_prefix(name, "__");
    builtin->is_plain = strstr(name, "_init");
    builtin->expects_by_pointer = strstr(name, "compare_exchange");
    builtin->is_swap = builtin->expects_by_pointer || strstr(name, "cmpxchg") || strstr(name, "compare_and_swap");
    builtin->orders = (is_clangs || call->kids[0]->type->element->clang.kind == CXType_Atomic) && !builtin->is_plain;
    builtin->reads =
        !builtin->is_plain && !strstr(name, "_store") && !strstr(name, "_clear") && !strstr(name, "_release");
    builtin->writes = !is_load;
    if (builtin->is_plain || !(g_str_has_suffix(name, "_explicit") || (is_clangs && strstr(name, "atomic_"))))
        return true;
    builtin->order = is_load || strstr(name, "_flag") ? 1 : 2 + builtin->is_swap;
    builtin->order += g_str_has_suffix(name, "compare_exchange_n");
    int scope = builtin->order + 1 + builtin->is_swap;
    if (scope < call->count) builtin->scope = scope;
    return builtin->order < call->count;
}

static bool describe_fence(struct builtin *builtin, const struct node *call) {
    bool is_clangs = g_str_has_prefix(call->name, "__");
    builtin->flags = is_clangs ? -1 : 0;
    if (is_clangs && call->count) builtin->order = 0;
    if (builtin->kind == BUILTIN_FENCE && call->count == 3) builtin->order = 1, builtin->scope = 2;
    if (builtin->kind != BUILTIN_FENCE && call->count == 2) builtin->scope = 1;
    return is_clangs || call->count > 0;
}

/* One with a level of detail or a sample's number has more arguments, and its bounds are not the image's. */
static bool describe_image_access(const struct builtin *builtin, const struct node *call) {
    if (call->count < 2 || call->kids[0]->type->kind != TYPE_IMAGE) return false;
    return call->count == 2 + (builtin->kind == BUILTIN_IMAGE_WRITE || call->kids[1]->type->kind == TYPE_SAMPLER);
}

static bool describe(struct builtin *builtin, const struct node *call) {
    switch (builtin->kind) {
    case BUILTIN_PURE:
    case BUILTIN_QUERY:
    case BUILTIN_COLLECTIVE: return !takes_memory(call) && call->type->kind != TYPE_POINTER;
    case BUILTIN_VECTOR_LOAD:
    case BUILTIN_VECTOR_STORE: return describe_vector_access(builtin, call);
    case BUILTIN_SECOND_RESULT: builtin->writes = true; return describe_access(builtin, call, call->count - 1);
    case BUILTIN_COPY: builtin->writes = true; return is_pointer_at(call, 1) && describe_access(builtin, call, 0);
    case BUILTIN_WAIT: return call->count == 2;
    case BUILTIN_ATOMIC: return describe_atomic(builtin, call);
    case BUILTIN_BARRIER:
    case BUILTIN_SUB_GROUP_BARRIER:
    case BUILTIN_FENCE: return describe_fence(builtin, call);
    case BUILTIN_IMAGE_READ:
    case BUILTIN_IMAGE_WRITE: return describe_image_access(builtin, call);
    case BUILTIN_SAME_POINTER: return is_pointer_at(call, 0);
    case BUILTIN_OBSERVER:
    case BUILTIN_UNSEEN: return true;
    }
    return false;
}

static const struct builtin *classify(struct kernel *kernel, const struct node *call) {
    static const struct builtin unseen = {
        .kind = BUILTIN_UNSEEN, .varies = VARIES_WITH_ANYTHING, .offset = -1, .flags = -1, .order = -1, .scope = -1};
    const struct row *row = row_for(call->name);
    kernel->traits.unseen_orders |= !row;
    if (!row) return &unseen;
    struct builtin builtin = unseen;
    builtin.kind = row->kind;
    builtin.varies = row->varies;
    builtin.query = row->query;
    return describe(&builtin, call) ? g_memdup2(&builtin, sizeof builtin) : &unseen;
}

void classify_builtins(struct kernel *kernel) {
    EACH_NODE (node, kernel) {
        const struct type *type = node->type->kind == TYPE_VECTOR ? node->type->element : node->type;
        kernel->traits.uses_reals |= type->kind == TYPE_FLOAT;
        if (node->kind != NODE_BUILTIN) continue;
        node->builtin = classify(kernel, node);
        kernel->traits.uses_sub_groups |= strstr(node->name, "sub_group") != NULL;
        kernel->traits.uses_printf |= !strcmp(node->name, "printf");
        kernel->traits.uses_atomics |= node->builtin->kind == BUILTIN_ATOMIC;
    }
}
