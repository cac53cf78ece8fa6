/* clang -E keeps lines but loses columns, and joins the lines of a macro call. Both come back by matching the tokens of
 * an output line with those that the file has there. */
#include "rewriter/parse/places.h"

#include "common/wire.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COMPARISONS = 1 << 24 };

/* A file being read. `#line` makes clang's markers lie by `skew`; `next` is where to seek the next such directive. */
struct level {
    int file;
    long skew;
    unsigned next;
};

static GArray *file_tokens(struct source_file *file) {
    if (!file->tokens) file->tokens = tokens_of(file->text);
    return file->tokens;
}

static int add_file(struct source *source, const char *name, const char *text) {
    struct source_file file = {name, text, NULL};
    g_ptr_array_add(source->files, g_memdup2(&file, sizeof file));
    return (int)source->files->len - 1;
}

static int file_named(struct source *source, const char *name) {
    while (g_str_has_prefix(name, "./")) name += 2;
    for (unsigned i = 1; i < source->files->len; i++)
        if (!strcmp(((struct source_file *)source->files->pdata[i])->name, name)) return (int)i;
    return add_file(source, name, "");
}

/* If the file renumbers its lines to `number` further on, that directive is what the marker stands for. */
static void follow_renumbering(struct source *source, struct level *level, long number) {
    GArray *tokens = file_tokens(source->files->pdata[level->file]);
    for (unsigned i = level->next; i + 2 < tokens->len; i++) {
        const struct token *hash = TOKEN(tokens, i), *given = hash + 1 + token_is(hash + 1, "line");
        if (!hash->starts_line || !hash->in_directive || given->starts_line || !g_ascii_isdigit(*given->text)) continue;
        if (strtol(given->text, NULL, 10) != number) continue;
        level->skew = (long)given->line + 1 - number;
        level->next = i + 1;
        return;
    }
}

/* A marker is `# NUMBER "FILE"`, then 1 on entering an included file and 2 on coming back. Returns the true line. */
static long follow_marker(struct source *source, GArray *levels, const struct token *hash, unsigned count,
                          bool opening) {
    long number = strtol(hash[1].text, NULL, 10);
    if (count > 3 && token_is(hash + 3, "1")) {
        struct level entered = {file_named(source, g_strcompress(g_strndup(hash[2].text + 1, hash[2].length - 2))), 0,
                                0};
        g_array_append_val(levels, entered);
        return number;
    }
    bool returns = count > 3 && token_is(hash + 3, "2") && levels->len > 1;
    if (returns) g_array_set_size(levels, levels->len - 1);
    struct level *level = &g_array_index(levels, struct level, levels->len - 1);
    if (!returns && !opening) follow_renumbering(source, level, number);
    return number + level->skew;
}

/* A loop hint may hold a macro, which clang -E leaves unexpanded. It is only a hint. */
static bool keeps_pragma(const struct token *hash, unsigned count) {
    if (count < 3 || !token_is(hash + 1, "pragma")) return false;
    if (token_is(hash + 2, "clang") && count > 3 && token_is(hash + 3, "loop")) return false;
    for (unsigned i = 3; i < count && token_is(hash + 2, "unroll"); i++)
        if (hash[i].kind == TOKEN_IDENTIFIER) return false;
    return true;
}

/* clang's warning has a file, a line, a column and the name. #line may have changed the first two, so the token at that
 * column of a directive is sought: at that line, or else wherever it has that name. */
static void add_undefined(struct source *source, const json_t *warning) {
    const char *file_name = wire_to_text(json_array_get(warning, 0)), *name = wire_to_text(json_array_get(warning, 3));
    unsigned line = (unsigned)json_integer_value(json_array_get(warning, 1));
    unsigned column = (unsigned)json_integer_value(json_array_get(warning, 2));
    struct source_file *file = source->files->pdata[strcmp(file_name, "<stdin>") ? file_named(source, file_name) : 0];
    if (!*file->text) file = source->files->pdata[0];
    GArray *tokens = file_tokens(file);
    const struct token *found = NULL;
    for (unsigned i = 0; i < tokens->len; i++) {
        const struct token *token = TOKEN(tokens, i);
        if (!token->in_directive || token->kind != TOKEN_IDENTIFIER) continue;
        bool is_named = token_is(token, name), is_there = token->line == line;
        if (is_there ? is_named || token->column == column : !found && is_named && token->column == column)
            found = token;
    }
    if (!found) return;
    struct undefined_name undefined = {name, {file, found->line, found->column, found->length}};
    g_ptr_array_add(source->undefined, g_memdup2(&undefined, sizeof undefined));
}

struct source *source_from(const json_t *preprocessed) {
    struct source *source = g_new0(struct source, 1);
    source->text = wire_to_text(json_object_get(preprocessed, "text"));
    source->tokens = g_array_new(false, false, sizeof(struct token));
    source->files = g_ptr_array_new();
    source->matches = g_hash_table_new(NULL, NULL);
    add_file(source, NULL, wire_to_text(json_object_get(preprocessed, "main")));
    size_t index;
    const json_t *file;
    json_array_foreach (json_object_get(preprocessed, "files"), index, file)
        add_file(source, wire_to_text(json_array_get(file, 0)), wire_to_text(json_array_get(file, 1)));
    source->undefined = g_ptr_array_new();
    const json_t *warning;
    json_array_foreach (json_object_get(preprocessed, "undefined"), index, warning) add_undefined(source, warning);

    GArray *all = tokens_of(source->text), *levels = g_array_new(false, true, sizeof(struct level));
    g_array_set_size(levels, 1);
    long shift = 0;
    for (unsigned i = 0, count; i < all->len; i += count) {
        struct token token = *TOKEN(all, i);
        for (count = 1; token.in_directive && i + count < all->len && !TOKEN(all, i + count)->starts_line;) count++;
        if (token.in_directive) {
            const struct token *hash = TOKEN(all, i), *last = hash + count - 1;
            token.kind = TOKEN_PRAGMA;
            token.length = (unsigned)(last->text + last->length - token.text);
            if (count > 2 && hash[1].kind == TOKEN_LITERAL)
                shift = follow_marker(source, levels, hash, count, i == 0) - (long)token.line - 1;
            if (!keeps_pragma(hash, count)) {
                memset(source->text + (token.text - source->text), ' ', token.length);
                continue;
            }
        }
        token.line = (unsigned)((long)token.line + shift);
        token.file = g_array_index(levels, struct level, levels->len - 1).file;
        g_array_append_val(source->tokens, token);
    }
    g_array_free(all, true);
    return source;
}

/* Pairs as many of the `count` made tokens as can be, in order, with the `written_count` written ones. */
static void pair_up(const struct token *made, size_t count, const struct token *written, size_t written_count,
                    const struct token **from) {
    size_t width = written_count + 1;
    guint16 *best = g_new0(guint16, (count + 1) * width);
    for (size_t i = count; i--;)
        for (size_t j = written_count; j--;)
            best[i * width + j] = tokens_equal(made + i, written + j)
                                      ? best[(i + 1) * width + j + 1] + 1
                                      : MAX(best[(i + 1) * width + j], best[i * width + j + 1]);
    const struct token *macro = written;
    bool in_gap = false;
    for (size_t i = 0, j = 0; i < count;) {
        if (j < written_count && tokens_equal(made + i, written + j)) {
            from[i++] = written + j++;
            in_gap = false;
        } else if (j < written_count && best[i * width + j + 1] >= best[(i + 1) * width + j]) {
            if (!in_gap && written[j].kind == TOKEN_IDENTIFIER) macro = written + j, in_gap = true;
            j++;
        } else from[i++] = macro;
    }
    g_free(best);
}

/* The written tokens from `line` up to the next line that the preprocessor would begin anew. */
static size_t written_run(GArray *tokens, unsigned line, const struct token **run) {
    size_t first = 0;
    for (size_t after = tokens->len; first < after;) {
        size_t middle = (first + after) / 2;
        if (TOKEN(tokens, middle)->line < line) first = middle + 1;
        else after = middle;
    }
    size_t end = first;
    for (int depth = 0; end < tokens->len; end++) {
        const struct token *token = TOKEN(tokens, end);
        if (end > first && token->starts_line && (depth <= 0 || token->in_directive)) break;
        depth += token_is(token, "(") - token_is(token, ")");
    }
    *run = TOKEN(tokens, first);
    return end - first;
}

/* For each token of the output line that begins at `start`, the written token that stands for it, or NULL. */
static const struct token **match_line(struct source *source, unsigned start) {
    const struct token **from = g_hash_table_lookup(source->matches, TOKEN(source->tokens, start));
    if (from) return from;
    const struct token *made = TOKEN(source->tokens, start), *written;
    size_t count = 1, same = 0;
    while (start + count < source->tokens->len && !made[count].starts_line) count++;
    size_t written_count = written_run(file_tokens(source->files->pdata[made->file]), made->line, &written);
    from = g_new0(const struct token *, count);
    for (; same < count && same < written_count && tokens_equal(made + same, written + same); same++)
        from[same] = written + same;
    if (same < count && same < written_count && (count - same) * (written_count - same) <= MOST_COMPARISONS)
        pair_up(made + same, count - same, written + same, written_count - same, from + same);
    g_hash_table_insert(source->matches, TOKEN(source->tokens, start), from);
    return from;
}

struct source_place source_place(struct source *source, int first, int last) {
    int start = first, end = first;
    while (!TOKEN(source->tokens, start)->starts_line) start--;
    while (end < last && !TOKEN(source->tokens, end + 1)->starts_line) end++;
    const struct token **from = match_line(source, (unsigned)start);
    const struct token *token = TOKEN(source->tokens, first), *begin = from[first - start], *finish = from[end - start];
    struct source_place place = {source->files->pdata[token->file], token->line, 0, 0};
    if (!begin) return place;
    if (!finish || finish < begin || finish->line != begin->line) finish = begin;
    return (struct source_place){place.file, begin->line, begin->column,
                                 finish->column + finish->length - begin->column};
}
