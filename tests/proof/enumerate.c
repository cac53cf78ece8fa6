/* The slow, plain answer that proofs are compared with. It runs every work-item of a launch on the host, with the
 * kernel compiled as C, notes each byte that is touched, and applies the definition of each fault.
 *
 * It reads a launch from each line of input, and prints a line of JSON; `null` if the launch is too long. */
#include "tests/proof/enumerate.h"

#include "layer/proof/proof.h"
#include "tests/support/check.h"

#include <setjmp.h>
#include <string.h>

enum {
    MOST_TOUCHES = 60000,
    MOST_LINES = 1000,
    MOST_BYTES = 1 << 14,
    MOST_GROUPS = 256,
    COUNTERS = 2,
    MOST_RESTARTS = 8
};

struct touch {
    struct touch *earlier; /* of the same byte */
    int line, item, group, epoch;
    enum deed deed;
};

struct buffer {
    long size, root, origin, initialised;
    bool read[MOST_BYTES], written[MOST_BYTES];
};

struct place place;

static struct {
    struct buffer buffers[BUFFER_COUNT];
    struct touch touches[MOST_TOUCHES], *last[BUFFER_COUNT][MOST_BYTES];
    int steps, touch_count, first_line, item, group, epochs[2];
    unsigned long barriers, group_barriers[MOST_GROUPS]; /* hashes of the barriers passed; 0 until the first item's */
    unsigned faults[MOST_LINES];                         /* PROVED_ bits that must not be set */
    uint counters[BUFFER_COUNT][MOST_GROUPS][MOST_RESTARTS][COUNTERS];
    int restarts;
    bool diverges;
} run;

static jmp_buf too_long;

void count_step(void) {
    if (++run.steps >= MOST_TOUCHES) longjmp(too_long, 1);
}

void touch(int line, enum deed deed, enum buffer_name name, long offset, int size) {
    struct buffer *buffer = &run.buffers[name];
    line -= run.first_line;
    CHECK(line >= 0 && line < MOST_LINES);
    run.faults[line] |= PROVED_UNREACHED | (offset % size ? PROVED_ALIGNED : 0);
    if (offset < 0 || offset > buffer->size - size) {
        run.faults[line] |= PROVED_IN_BOUNDS;
        return;
    }
    for (long byte = offset; byte < offset + size; byte++) {
        count_step();
        struct touch **last = &run.last[buffer->root][buffer->origin + byte],
                     *touched = &run.touches[run.touch_count++];
        *touched = (struct touch){*last, line, run.item, run.group, run.epochs[name == S], deed};
        *last = touched;
        buffer->read[byte] |= deed != STORE;
        buffer->written[byte] |= deed != LOAD;
    }
}

uint take_from(int line, enum buffer_name name, long index, uint amount) {
    CHECK(index >= 0 && index < COUNTERS);
    touch(line, ATOMIC, name, index * (long)sizeof(int), sizeof(int));
    uint *counter = name == S ? &run.counters[S][run.group][run.restarts][index] : &run.counters[name][0][0][index];
    *counter += amount;
    return *counter - amount;
}

void restart_counters(void) {
    if (++run.restarts == MOST_RESTARTS) longjmp(too_long, 1);
}

void pass_barrier(int line, int flags) {
    run.faults[line - run.first_line] |= PROVED_UNREACHED;
    run.barriers = run.barriers * 1000003 + (unsigned long)line;
    run.epochs[0] += (flags & CLK_GLOBAL_MEM_FENCE) != 0;
    run.epochs[1] += (flags & CLK_LOCAL_MEM_FENCE) != 0;
}

static void run_items(const struct kernel *kernel, long n, long m) {
    for (run.item = 0; (size_t)run.item < place.size[0] * place.size[1]; run.item++) {
        place.id[0] = (size_t)run.item % place.size[0];
        place.id[1] = (size_t)run.item / place.size[0];
        run.group = (int)(get_group_id(1) * get_num_groups(0) + get_group_id(0));
        CHECK(run.group < MOST_GROUPS);
        run.epochs[0] = run.epochs[1] = run.restarts = 0;
        run.barriers = 1;
        kernel->run((int)n, (uint)m);
        if (!run.group_barriers[run.group]) run.group_barriers[run.group] = run.barriers;
        run.diverges |= run.barriers != run.group_barriers[run.group];
    }
}

static bool race(const struct touch *a, const struct touch *b, bool is_local) {
    if (a->item == b->item || (a->deed == b->deed && (a->deed == LOAD || a->deed == ATOMIC))) return false;
    return a->group == b->group ? a->epoch == b->epoch : !is_local;
}

static bool precedes(const struct touch *a, const struct touch *b) {
    return a->item == b->item ? a < b : a->group == b->group && a->epoch < b->epoch;
}

static void judge_byte(const struct touch *last, bool is_local, bool is_initialised) {
    for (const struct touch *a = last; a; a = a->earlier) {
        bool has_value = is_initialised || a->deed == STORE;
        unsigned *faults = &run.faults[a->line];
        for (const struct touch *b = last;
             b && !((*faults & PROVED_RACE_FREE) && (has_value || (*faults & PROVED_INITIALISED))); b = b->earlier) {
            if (race(a, b, is_local)) *faults |= PROVED_RACE_FREE;
            has_value |= b->deed != LOAD && precedes(b, a);
        }
        if (!has_value) *faults |= PROVED_INITIALISED;
    }
}

static void print_bytes(const bool *bytes) {
    printf(",\"");
    for (int i = 0; i < MOST_BYTES; i++)
        if (bytes[i] != (i && bytes[i - 1])) printf("%d ", i);
    printf("\"");
}

/* Prints whether barriers diverge, the faults of each line, and where each buffer's runs of bytes begin and end. */
static void judge(void) {
    for (int root = 0; root < BUFFER_COUNT && !run.diverges; root++)
        for (int byte = 0; byte < MOST_BYTES; byte++)
            judge_byte(run.last[root][byte], root == S, byte < run.buffers[root].initialised);
    printf("[%s,[", run.diverges ? "true" : "false");
    for (int line = 0, count = 0; line < MOST_LINES; line++)
        if (run.faults[line]) printf("%s[%d,%u]", count++ ? "," : "", line + run.first_line, run.faults[line]);
    printf("]");
    for (int i = 0; i < S; i++) {
        print_bytes(run.buffers[i].read);
        print_bytes(run.buffers[i].written);
    }
    puts("]");
}

static long next(char **text) { return strtol(*text, text, 10); }

static void answer(char *text) {
    memset(&run, 0, sizeof run);
    const struct kernel *kernel = &kernels[next(&text)];
    run.first_line = kernel->first_line;
    for (int i = 0; i < 2; i++) {
        place.size[i] = (size_t)next(&text);
        place.group_size[i] = (size_t)next(&text);
        place.offset[i] = (size_t)next(&text);
    }
    for (struct buffer *buffer = run.buffers; buffer < run.buffers + BUFFER_COUNT; buffer++) {
        buffer->size = next(&text);
        buffer->root = next(&text);
        buffer->origin = next(&text);
        buffer->initialised = next(&text);
        CHECK(buffer->origin + buffer->size < MOST_BYTES);
    }
    long n = next(&text), m = next(&text);
    if (setjmp(too_long)) puts("null");
    else {
        run_items(kernel, n, m);
        judge();
    }
}

int main(void) {
    char text[512];
    while (fgets(text, sizeof text, stdin)) answer(text);
    return 0;
}
