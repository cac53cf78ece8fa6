/* The records of buffers, images and pipes. */
#include "layer/objects/memory.h"

#include "layer/objects/allocations.h"
#include "layer/objects/pools.h"
#include "layer/objects/written.h"

enum { REMAINS_KEPT = 4096 };

static void destroy_memory(void *record) {
    struct memory *memory = record;
    if (memory->root == memory) written_forget(memory);
    record_release(memory->parent);
    record_release(memory->storage);
    record_release(memory->whole);
    record_release(memory->context);
}

struct memory *memory_new(enum memory_kind kind, cl_context context, cl_mem_flags flags, size_t size) {
    static _Atomic uint64_t serials;
    struct memory *memory = record_new(sizeof *memory, destroy_memory);
    if (!memory) return NULL;
    memory->kind = kind;
    memory->context = context_find(context);
    memory->root = memory;
    memory->serial = ++serials;
    memory->size = size;
    memory->flags = flags;
    memory->extent[0] = memory->extent[1] = memory->extent[2] = 1;
    memory->users = 1;
    callers_capture(&memory->created);
    if (memory->context) return memory;
    record_release(memory);
    return NULL;
}

struct memory *memory_remains(const struct memory *memory) {
    struct memory *remains = record_new(sizeof *remains, NULL);
    if (!remains) return NULL;
    remains->kind = memory->kind;
    remains->handle = memory->handle;
    remains->address = memory->address;
    remains->root = remains;
    remains->serial = memory->serial;
    remains->size = memory->size;
    remains->flags = memory->flags;
    remains->created = memory->created;
    remains->ended = memory->ended;
    remains->host_pointer = memory->host_pointer;
    memcpy(remains->extent, memory->extent, sizeof remains->extent);
    remains->name = memory->name;
    remains->released = true;
    return remains;
}

void memory_describe(const struct memory *memory, struct subject *subject) {
    subject->label = memory->name ? memory->name : memory_whole(memory)->name;
    subject->whole_size = memory->whole ? memory->whole->size : 0;
}

#define ASK(handle, name, answer) (driver.clGetMemObjectInfo(handle, name, sizeof(answer), &(answer), NULL) == 0)

static size_t image_size(cl_mem image, cl_image_info name) {
    size_t size = 0;
    driver.clGetImageInfo(image, name, sizeof size, &size, NULL);
    return size;
}

static unsigned lacking_channels(cl_mem image) {
    enum { RED = 1, GREEN = 2, BLUE = 4, ALPHA = 8 };
    cl_image_format format = {0};
    driver.clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof format, &format, NULL);
    switch (format.image_channel_order) {
    case CL_R:
    case CL_Rx:
    case CL_INTENSITY:
    case CL_LUMINANCE: return GREEN | BLUE | ALPHA;
    case CL_A: return RED | GREEN | BLUE;
    case CL_RA: return GREEN | BLUE;
    case CL_RG:
    case CL_RGx: return BLUE | ALPHA;
    case CL_RGB:
    case CL_RGBx:
    case CL_sRGB:
    case CL_sRGBx: return ALPHA;
    default: return 0;
    }
}

static bool measure_image(struct memory *image, cl_mem_object_type type) {
    bool is_row = type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    image->pixel_size = image_size(image->handle, CL_IMAGE_ELEMENT_SIZE);
    image->lacking_channels = lacking_channels(image->handle);
    cl_uint levels = 0;
    driver.clGetImageInfo(image->handle, CL_IMAGE_NUM_MIP_LEVELS, sizeof levels, &levels, NULL);
    image->has_levels = levels > 1;
    image->extent[0] = image_size(image->handle, CL_IMAGE_WIDTH);
    if (!is_row)
        image->extent[1] =
            image_size(image->handle, type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_HEIGHT);
    if (type == CL_MEM_OBJECT_IMAGE3D) image->extent[2] = image_size(image->handle, CL_IMAGE_DEPTH);
    if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY) image->extent[2] = image_size(image->handle, CL_IMAGE_ARRAY_SIZE);
    return image->pixel_size && image->extent[0] && image->extent[1] && image->extent[2];
}

/* Drivers differ in whether a query shows the flags that were inherited. */
static cl_mem_flags inherit(cl_mem_flags own, cl_mem_flags parents) {
    const cl_mem_flags kernel = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
    const cl_mem_flags host = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
    return own | (parents & ~(own & kernel ? kernel : 0) & ~(own & host ? host : 0));
}

static bool attach(struct memory *memory, cl_mem parent_handle) {
    struct memory *parent = memory->parent = memory_find(parent_handle);
    size_t offset = 0;
    if (!parent || parent->released) return false;
    if (memory->kind == MEMORY_BUFFER && !ASK(memory->handle, CL_MEM_OFFSET, offset)) return false;
    memory->root = parent->root;
    memory->fine_grained = parent->fine_grained;
    memory->origin = parent->origin + offset;
    memory->flags = inherit(memory->flags, parent->flags);
    if (parent->host_pointer) memory->host_pointer = (char *)parent->host_pointer + offset;
    /* What is written through an image is not followed. */
    if (memory->kind == MEMORY_IMAGE) written_open(parent, 0, parent->size);
    return true;
}

static bool holds(const struct memory *allocation, const struct memory *buffer) {
    size_t offset = (size_t)((char *)buffer->host_pointer - (char *)allocation->address);
    return !allocation->released && allocation->context == buffer->context && buffer->size <= allocation->size - offset;
}

/* A buffer on SVM has that as its storage, so the two are one root. */
static bool use_host_pointer(struct memory *memory) {
    if (!ASK(memory->handle, CL_MEM_HOST_PTR, memory->host_pointer)) return false;
    struct memory *allocation = memory_at(memory->host_pointer);
    if (allocation) written_open(allocation, 0, allocation->size);
    if (allocation && allocation->kind == MEMORY_SVM && memory->kind == MEMORY_BUFFER && holds(allocation, memory)) {
        memory->root = memory->storage = record_retain(allocation);
        memory->origin = (size_t)((char *)memory->host_pointer - (char *)allocation->address);
        memory->fine_grained = allocation->fine_grained;
    }
    record_release(allocation);
    return true;
}

static enum memory_kind kind_of(cl_mem_object_type type) {
    if (type == CL_MEM_OBJECT_BUFFER) return MEMORY_BUFFER;
    return type == CL_MEM_OBJECT_PIPE ? MEMORY_PIPE : MEMORY_IMAGE;
}

static struct memory *describe(cl_mem handle, bool is_blank) {
    cl_mem_object_type type = 0;
    cl_context context = NULL;
    cl_mem_flags flags = 0;
    cl_mem parent = NULL;
    size_t size = 0;
    if (!ASK(handle, CL_MEM_TYPE, type) || !ASK(handle, CL_MEM_CONTEXT, context) || !ASK(handle, CL_MEM_FLAGS, flags) ||
        !ASK(handle, CL_MEM_SIZE, size) || !ASK(handle, CL_MEM_ASSOCIATED_MEMOBJECT, parent))
        return NULL;
    struct memory *memory = memory_new(kind_of(type), context, flags, size);
    if (!memory) return NULL;
    memory->handle = handle;
    bool known = memory->kind != MEMORY_IMAGE || measure_image(memory, type);
    if (parent) known = known && attach(memory, parent);
    else if (flags & CL_MEM_USE_HOST_PTR) known = known && use_host_pointer(memory);
    else if (is_blank && memory->kind == MEMORY_BUFFER && !(flags & CL_MEM_COPY_HOST_PTR)) written_track(memory);
    /* The host, or another API, has it too. */
    memory->openings = !is_blank || (flags & CL_MEM_USE_HOST_PTR);
    if (known) return memory;
    record_release(memory);
    return NULL;
}

cl_mem memory_add(cl_mem handle, bool is_blank) {
    if (!handle) return NULL;
    struct memory *memory = describe(handle, is_blank);
    if (!record_publish(memory, RECORD_MEMORY, handle)) {
        /* It may be a view of another, which would then be written unseen. */
        memory_assume_all_written();
    } else if (memory->parent) {
        memory->parent->users++;
    }
    return handle;
}

cl_mem memory_add_with_properties(cl_mem handle, bool has_any) {
    struct memory *memory = memory_add(handle, !has_any) ? memory_find(handle) : NULL;
    if (memory) memory->has_other_ways = has_any;
    record_release(memory);
    return handle;
}

/* The record itself would keep its context, and the context's hidden objects, alive. */
static void bury(struct memory *memory) {
    static struct memory *_Atomic kept[REMAINS_KEPT];
    static atomic_size_t next;
    callers_capture(&memory->ended);
    memory->released = true;
    pools_end(memory);
    while (memory->borrowers) sched_yield();
    struct memory *remains = memory_remains(memory);
    if (remains) record_list(remains, RECORD_MEMORY, memory->handle);
    record_release(atomic_exchange(&kept[next++ % REMAINS_KEPT], remains));
}

bool memory_borrow(struct memory *memory) {
    memory->borrowers++;
    bool lives = !memory->released;
    if (!lives) memory_give_back(memory);
    return lives;
}

void memory_give_back(struct memory *memory) { memory->borrowers--; }

void memory_hold(cl_mem handle) {
    struct memory *memory = memory_find(handle);
    if (memory && memory->released) {
        /* The driver says that it lives, so the handle is another object's by now. */
        record_unlist(RECORD_MEMORY, handle);
    } else if (memory) {
        if (!memory->record.held) memory->users++;
        record_hold(RECORD_MEMORY, handle);
    }
    record_release(memory);
}

void memory_drop(cl_mem handle) {
    struct memory *memory = memory_find(handle);
    if (record_drop(memory))
        for (struct memory *unused = memory; unused && --unused->users == 0; unused = unused->parent) bury(unused);
    record_release(memory);
}

static void assume_written(void *record) {
    struct memory *memory = record;
    if (memory->root == memory && !memory->released) written_add(memory, 0, memory->size);
}

void memory_assume_all_written(void) {
    record_each(RECORD_MEMORY, assume_written);
    allocations_each(assume_written);
}
