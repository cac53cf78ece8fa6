/* Every buffer and variable is an object, and a kernel sees only made-up addresses: an object's number above an offset.
 * So a pointer keeps its object through any arithmetic, cast or store. An access outside its object is left out, and a
 * load then gives 0, as docs/kinds.md promises.
 */
#include <stdio.h>
#include <string.h>

#include "oracle.h"

enum { OFFSET_BITS = 44, MAX_OBJECTS = 1 << 18, FIRST_STATIC = 64, FIRST_PRIVATE = 1024, MAX_STEPS = 1 << 21 };
enum { MAX_TRACE = 20000 };
#define MIDDLE (UINT64_C(1) << (OFFSET_BITS - 1))

typedef enum { LOCAL = 'l', GLOBAL = 'g', CONSTANT = 'c', PRIVATE = 'p' } Space;

typedef struct {
    Space space;
    size_t size;
    unsigned char *bytes, *written;
} Object;

typedef struct {
    char operation;
    uint64_t address;
    size_t size, alignment;
    uint64_t mask;
    unsigned line;
    bool is_narrow;
} Access;

static Object objects[MAX_OBJECTS];
static size_t next_private = FIRST_PRIVATE, steps, traced;
static unsigned char unwritten_byte;

static uint64_t address_of(size_t id) { return (uint64_t)id << OFFSET_BITS | MIDDLE; }
static size_t id_of(const Access *access) { return access->address >> OFFSET_BITS; }
static int64_t offset_of(const Access *access) { return (int64_t)(access->address - address_of(id_of(access))); }
static bool uses(const Access *access, size_t byte) { return access->mask >> byte % 64 & 1; }

static void reset(Object *object, const void *bytes) {
    if (bytes) memcpy(object->bytes, bytes, object->size);
    else memset(object->bytes, unwritten_byte, object->size);
    memset(object->written, bytes != NULL, object->size);
}

static uint64_t create(size_t id, Space space, const void *bytes, size_t size) {
    if (id >= MAX_OBJECTS) oracle_give_up("too long");
    unsigned char *memory = allocate(2 * size);
    objects[id] = (Object){space, size, memory, memory + size};
    reset(&objects[id], bytes);
    return address_of(id);
}

void oracle_static(size_t id, const void *constant_bytes, size_t size) {
    create(FIRST_STATIC + id, constant_bytes ? CONSTANT : LOCAL, constant_bytes, size);
}

uint64_t oracle_private(const void *bytes, size_t size) { return create(next_private++, PRIVATE, bytes, size); }

void memory_start(const Job *job, unsigned char garbage, uint64_t *values) {
    unwritten_byte = garbage;
    for (size_t i = 0; i < job->count; i++) {
        const Argument *argument = &job->arguments[i];
        const Object *parent = &objects[1 + argument->parent];
        values[i] = address_of(1 + i);
        if (argument->sort == ARGUMENT_SCALAR) memcpy(&values[i], argument->bytes, argument->size);
        else if (argument->sort == ARGUMENT_SAME) objects[1 + i] = *parent;
        else if (argument->sort == ARGUMENT_SUB)
            objects[1 + i] =
                (Object){GLOBAL, argument->size, parent->bytes + argument->origin, parent->written + argument->origin};
        else create(1 + i, argument->sort == ARGUMENT_LOCAL ? LOCAL : GLOBAL, argument->bytes, argument->size);
    }
}

void memory_start_group(void) {
    for (size_t id = 0; id < FIRST_PRIVATE; id++)
        if (objects[id].space == LOCAL) reset(&objects[id], NULL);
}

/* Bytes that nothing wrote hold each schedule's own garbage, which is no result. */
static void print_unwritten(size_t index) {
    const Object *object = &objects[1 + index];
    for (size_t first = 0, end = 0; first < object->size; first = ++end) {
        while (end < object->size && !object->written[end]) end++;
        if (end > first) printf("padding %zu %zu %zu\n", index, first, end - first);
    }
}

void memory_print(const Job *job) {
    for (size_t i = 0; i < job->count; i++) {
        if (job->arguments[i].sort != ARGUMENT_BUFFER && job->arguments[i].sort != ARGUMENT_IMAGE) continue;
        print_unwritten(i);
        printf("buffer ");
        print_hex(objects[1 + i].bytes, objects[1 + i].size);
        putchar('\n');
    }
}

static Object *object_of(const Access *access) {
    if (++steps > MAX_STEPS || access->size > MAX_ACCESS) oracle_give_up("too long");
    if (id_of(access) >= MAX_OBJECTS || !objects[id_of(access)].space) oracle_give_up("a pointer to no object");
    return &objects[id_of(access)];
}

static size_t unwritten_bytes(const Object *object, const Access *access) {
    size_t count = 0;
    for (size_t i = 0; i < access->size; i++) count += uses(access, i) && !object->written[offset_of(access) + i];
    return count;
}

static void print_access(const Object *object, const Access *access, bool unwritten, const unsigned char *stored) {
    if (++traced > MAX_TRACE) oracle_give_up("too long");
    printf("access %c %c %zu %zu %zu %zu %u %zu %zu %lld %zu %zu %llu %d x", access->operation, object->space,
           current->number, current->group, current->barriers, current->fences[object->space != LOCAL],
           access->line ? access->line : current->line, id_of(access) - 1, object->size, (long long)offset_of(access),
           access->size, access->alignment, (unsigned long long)access->mask, unwritten);
    if (stored) print_hex(stored, access->size);
    if (current->clock || current->waits || current->copy || access->is_narrow)
        printf(" %u %u %u %d", current->clock, current->waits, current->copy, access->is_narrow);
    putchar('\n');
}

/* Notes an access, and gives its bytes, or null if it is out of bounds. */
static unsigned char *observe(const Access *access, const unsigned char *stored) {
    Object *object = object_of(access);
    bool shared = object->space == GLOBAL || object->space == LOCAL;
    if (shared) maybe_switch();
    int64_t offset = offset_of(access);
    bool inside = offset >= 0 && (size_t)offset + access->size <= object->size;
    size_t unwritten = inside && !stored ? unwritten_bytes(object, access) : 0;
    if (shared || !inside || unwritten || offset % (int64_t)access->alignment)
        print_access(object, access, unwritten, stored);
    if (!inside) return NULL;
    for (size_t i = 0; i < access->size && access->operation != 'r'; i++)
        object->written[offset + i] |= uses(access, i);
    return object->bytes + offset;
}

static void *zeros(size_t size) { return memset(current->loaded[current->next_load++ % LOADS_IN_FLIGHT], 0, size); }

void *oracle_load(uint64_t address, size_t size, size_t alignment, uint64_t mask, unsigned line) {
    const unsigned char *bytes =
        mask ? observe(&(Access){'r', address, size, alignment, mask, line, false}, NULL) : NULL;
    return bytes ? memcpy(zeros(size), bytes, size) : zeros(size);
}

void oracle_store(uint64_t address, const void *bytes, size_t size, size_t alignment, uint64_t mask, unsigned line) {
    if (size > MAX_ACCESS) oracle_give_up("too long");
    unsigned char value[MAX_ACCESS];
    memcpy(value, bytes, size);
    Access access = {'w', address, size, alignment, mask, line, false};
    unsigned char *target = observe(&access, value);
    for (size_t i = 0; target && i < size; i++)
        if (uses(&access, i)) target[i] = value[i];
}

void oracle_fill(uint64_t address, unsigned char byte, size_t size, unsigned line) {
    unsigned char value[MAX_ACCESS];
    oracle_store(address, memset(value, byte, sizeof value), size, 1, UINT64_MAX, line);
}

void oracle_padding(uint64_t vector, size_t size) {
    Access access = {.address = vector + size / 4 * 3, .size = size / 4};
    Object *object = object_of(&access);
    int64_t offset = offset_of(&access);
    if (offset < 0 || (size_t)offset + access.size > object->size) return;
    memset(object->bytes + offset, unwritten_byte, access.size);
    if (object->space == GLOBAL) printf("padding %zu %lld %zu\n", id_of(&access) - 1, (long long)offset, access.size);
}

void *oracle_atomic(uint64_t address, size_t size) { return oracle_scoped_atomic(address, size, false); }

void *oracle_scoped_atomic(uint64_t address, size_t size, bool is_narrow) {
    unsigned char *bytes = observe(&(Access){'a', address, size, size, UINT64_MAX, 0, is_narrow}, NULL);
    return bytes ? bytes : zeros(size);
}

uint64_t oracle_pixel(uint64_t image, int x, int y) {
    uint64_t offset = ((uint64_t)y * IMAGE_WIDTH + (uint64_t)x) * PIXEL_SIZE;
    if (x < 0 || x >= IMAGE_WIDTH || y < 0 || offset >= object_of(&(Access){.address = image})->size)
        oracle_give_up("a pixel outside its image");
    return image + offset;
}
