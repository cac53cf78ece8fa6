/* Takes the return addresses of a call. Unwinding costs more than all else in a small launch, so each thread keeps its
 * latest stacks, and knows one again by finding the same return addresses in the same words of the stack. */
#include "layer/process/callers.h"
#include "layer/process/labels.h"

#include "layer/process/peek.h"
#include "layer/process/python.h"

#include <unwind.h>

enum { KEPT_STACKS = 64, LARGEST_FRAME = 1 << 28 };

struct stack {
    const void *frame; /* of current_stack */
    int depth;
    unsigned successor; /* the stack that came after it the last time */
    struct callers callers;
    void *const *words[CALLER_DEPTH]; /* where x86-64 keeps each return address; elsewhere no stack is known again */
};

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *context, void *data) {
    struct stack *stack = data;
    void *address = (void *)_Unwind_GetIP(context);
    void *const *word = (void *const *)_Unwind_GetCFA(context) - 1;
    if (!address || stack->depth == CALLER_DEPTH) return _URC_END_OF_STACK;
    if ((const void *)word < stack->frame) return _URC_NO_REASON;
    stack->callers.at[stack->depth] = address;
    stack->words[stack->depth++] = word;
    return _URC_NO_REASON;
}

/* Outwards, and only while all so far agree, so that each word read is on the live stack. */
__attribute__((no_sanitize("address"))) static bool is_current(const struct stack *stack, const void *frame) {
    int same = 0;
    int depth = stack->frame == frame ? stack->depth : 0;
    while (same < depth && *stack->words[same] == stack->callers.at[same]) same++;
    return same && same == depth;
}

/* A loop makes its calls in the same order each time, so the first guess is nearly always right. */
__attribute__((noinline)) static const struct stack *current_stack(void) {
    static _Thread_local struct {
        struct stack stacks[KEPT_STACKS];
        unsigned latest, oldest;
    } kept;
    const void *frame = __builtin_frame_address(0);
    struct stack *stacks = kept.stacks, *latest = &stacks[kept.latest];
    unsigned at = latest->successor, tries = 0;
    while (tries < KEPT_STACKS && !is_current(&stacks[at], frame)) at = (at + 1) % KEPT_STACKS, tries++;
    if (tries == KEPT_STACKS) {
        at = kept.oldest++ % KEPT_STACKS;
        stacks[at] = (struct stack){.frame = frame};
        _Unwind_Backtrace(note_frame, &stacks[at]);
    }
    kept.latest = latest->successor = at;
    return &stacks[at];
}

void callers_capture(struct callers *callers) {
    *callers = current_stack()->callers;
    callers->label = label_current();
    callers->python = python_stack(callers);
}

/* A signal's frame may join two stacks, with other memory between them. It has no return address at its end. */
__attribute__((no_sanitize("address"))) struct frame frame_holding(uintptr_t address) {
    if (address - (uintptr_t)__builtin_frame_address(0) > LARGEST_FRAME) return (struct frame){0};
    const struct stack *stack = current_stack();
    for (int i = 0; i + 1 < stack->depth && *stack->words[i + 1] == stack->callers.at[i + 1]; i++)
        if (address > (uintptr_t)stack->words[i] && address < (uintptr_t)stack->words[i + 1])
            return (struct frame){stack->words[i + 1], stack->callers.at[i + 1], stack->callers.at[i], pthread_self()};
    return (struct frame){0};
}

__attribute__((no_sanitize("address"))) bool frame_is_gone(const struct frame *frame) {
    if (!frame->slot) return false;
    if (pthread_equal(frame->thread, pthread_self())) return *frame->slot != frame->return_address;
    void *now = frame->return_address;
    return peek(&now, (uintptr_t)frame->slot, sizeof now) == PEEK_UNMAPPED || now != frame->return_address;
}
