/* `clsan compare ONE TWO`: shows the first launch whose results differ between two runs that --record wrote. The Nth
 * launch of a kernel in one run is paired with its Nth in the other, so the runs need not launch just the same kernels.
 */
#include "cli/base/complain.h"
#include "cli/base/request.h"
#include "cli/commands.h"
#include "cli/compare/differences.h"
#include "report/tally.h"
#include "report/text.h"

#include <string.h>

struct comparer {
    const struct options *options;
    const char *runs[2];
    size_t agreeing, differing, unpaired, unrecorded;
    json_t *said;       /* the set of notes that have been printed */
    bool inputs_differ; /* in this process, and that has been printed */
};

static void print_line(const char *format, ...) G_GNUC_PRINTF(1, 2);
static void print_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_auto_t *line = string_vformat(format, arguments);
    va_end(arguments);
    text_plain(stdout, json_string_value(line));
    putchar('\n');
}

static void print_lines(const char *heading, const json_t *lines) {
    if (heading && json_array_size(lines)) print_line("  %s", heading);
    for (size_t i = 0; i < json_array_size(lines); i++) print_line("%s  %s", heading ? "  " : "", item_text(lines, i));
}

static bool is_news(struct comparer *comparer, const char *kernel, const char *about) {
    json_t *said = put_object(comparer->said, kernel);
    return !has_field(said, about) && !json_object_set_new(said, about, json_true());
}

static unsigned long long number_of(const struct recorded *launch) {
    return strtoull(strrchr(launch->folder, '/') + 1, NULL, 10);
}

static void print_difference(const struct comparer *comparer, const struct recorded pair[2], const json_t *results) {
    json_auto_t *inputs = differences_in_inputs(pair, comparer->options->replay_tolerance),
                *builds = differences_in_builds(pair);
    json_auto_t *slight = differences_in_inputs(pair, 0);
    print_line("launch %llu, of kernel '%s', is the first whose results differ", number_of(&pair[0]), pair[0].kernel);
    print_lines(NULL, results);
    print_lines("what it was given differs too:", inputs);
    if (!json_array_size(inputs))
        print_line("  it was given the same sizes, arguments and data%s",
                   json_array_size(slight) ? ", but for differences within the tolerance" : "");
    print_lines("what ran differs:", builds);
    if (get_flag(pair[0].captured.manifest, "uses_atomics"))
        print_line("  it uses atomics, whose order may decide its results");
    print_lines(NULL, json_object_get(pair[0].captured.manifest, "details"));
    print_line("  the launches are saved, for 'clsan rerun', in %s and %s", pair[0].folder, pair[1].folder);
}

/* Returns whether the results differ. */
static bool compare_pair(struct comparer *comparer, struct recorded pair[2]) {
    for (size_t i = 0; i < 2; i++) {
        recorded_read(&pair[i]);
        const char *gap = get_text(pair[i].captured.manifest, "not_recorded");
        if (!*gap) continue;
        if (is_news(comparer, pair[i].kernel, gap))
            print_line("note: kernel '%s' was not compared, since in %s %s", pair[i].kernel, pair[i].run, gap);
        comparer->unrecorded++;
        return false;
    }
    json_auto_t *results = differences_in_results(pair, comparer->options->replay_tolerance);
    if (json_array_size(results)) {
        print_difference(comparer, pair, results);
        comparer->differing++;
        return true;
    }
    json_auto_t *inputs =
        comparer->inputs_differ ? NULL : differences_in_inputs(pair, comparer->options->replay_tolerance);
    if (json_array_size(inputs))
        print_line("note: launch %llu, of kernel '%s', is the first that was given something else; its results agree",
                   number_of(&pair[0]), pair[0].kernel);
    print_lines(NULL, inputs);
    comparer->inputs_differ |= json_array_size(inputs) != 0;
    comparer->agreeing++;
    return false;
}

static const char *kernel_in(const char *name) { return strchr(name, '-') ? strchr(name, '-') + 1 : name; }

static void note_unpaired(struct comparer *comparer, size_t run, const char *kernel) {
    if (is_news(comparer, kernel, ""))
        print_line("note: kernel '%s' is launched more often in %s", kernel, comparer->runs[run]);
    comparer->unpaired++;
}

static GPtrArray *launches_of(const char *run, const char *process) {
    g_autofree char *folder = g_build_filename(run, process, NULL);
    return g_file_test(folder, G_FILE_TEST_IS_DIR) ? recorded_list(folder) : g_ptr_array_new();
}

static void compare_process(struct comparer *comparer, const char *process) {
    g_autoptr(GPtrArray) first = launches_of(comparer->runs[0], process),
                         second = launches_of(comparer->runs[1], process);
    g_autoptr(GHashTable) waiting = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_queue_free);
    for (guint i = 0; i < second->len; i++) {
        const char *kernel = kernel_in(second->pdata[i]);
        if (!g_hash_table_contains(waiting, kernel)) g_hash_table_insert(waiting, (char *)kernel, g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(waiting, kernel), second->pdata[i]);
    }
    comparer->inputs_differ = false;
    for (guint i = 0; i < first->len; i++) {
        const char *kernel = kernel_in(first->pdata[i]);
        GQueue *others = g_hash_table_lookup(waiting, kernel);
        const char *names[] = {first->pdata[i], others ? g_queue_pop_head(others) : NULL};
        if (!names[1]) {
            note_unpaired(comparer, 0, kernel);
            continue;
        }
        struct recorded pair[2];
        for (size_t k = 0; k < 2; k++)
            pair[k] = (struct recorded){comparer->runs[k], g_build_filename(comparer->runs[k], process, names[k], NULL),
                                        .kernel = kernel};
        bool differs = compare_pair(comparer, pair);
        for (size_t k = 0; k < 2; k++) captured_clear(&pair[k].captured), g_free(pair[k].folder);
        if (differs) return;
    }
    for (guint i = 0; i < second->len; i++)
        if (g_queue_pop_head(g_hash_table_lookup(waiting, kernel_in(second->pdata[i]))))
            note_unpaired(comparer, 1, kernel_in(second->pdata[i]));
}

static void add_processes(GPtrArray *all, const char *run) {
    g_autoptr(GPtrArray) names = recorded_list(run);
    bool has_any = false;
    for (guint i = 0; i < names->len; i++) {
        if (!g_regex_match_simple("^(process|rank-\\d+)-\\d+$", names->pdata[i], 0, 0)) continue;
        if (!g_ptr_array_find_with_equal_func(all, names->pdata[i], g_str_equal, NULL))
            g_ptr_array_add(all, g_strdup(names->pdata[i]));
        has_any = true;
    }
    if (!has_any) give_up("%s holds no launch that --record wrote", run);
}

int command_compare(char **args) {
    const struct request *request = request_parse(args, SCOPE_COMPARE, false);
    if (request->operands->len != 2)
        give_up("write 'clsan compare [FLAGS] DIR DIR', with two folders that --record wrote");
    json_auto_t *said = json_object();
    struct comparer comparer = {
        &request->options, {request->operands->pdata[0], request->operands->pdata[1]}, .said = said};
    g_autoptr(GPtrArray) processes = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < 2; i++) add_processes(processes, comparer.runs[i]);
    for (guint i = 0; i < processes->len; i++) compare_process(&comparer, processes->pdata[i]);

    printf("clsan: %s; %zu launch%s agree%s", comparer.differing ? "the results differ" : "no result differs",
           comparer.agreeing, comparer.agreeing == 1 ? "" : "es", comparer.agreeing == 1 ? "s" : "");
    if (comparer.unpaired) printf(", %zu in only one run", comparer.unpaired);
    if (comparer.unrecorded) printf(", %zu not compared", comparer.unrecorded);
    putchar('\n');
    if (fflush(stdout)) return STATUS_MISUSE;
    bool has_gap = comparer.unpaired || comparer.unrecorded;
    return comparer.differing || (has_gap && (request->options.require_checked || !comparer.agreeing))
               ? tally_status(&request->options)
               : 0;
}
