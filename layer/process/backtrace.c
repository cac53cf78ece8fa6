/* Takes the return addresses of a call. Unwinding costs more than all else in a small launch, so each thread keeps its
 * last few stacks, and knows one again by finding the same return addresses in the same words of the stack. */
#include "layer/process/callers.h"

#include <unwind.h>

enum { KEPT_STACKS = 4 };

struct stack {
    const void *frame; /* of callers_capture */
    int depth;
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
    while (stack->frame == frame && same < stack->depth && *stack->words[same] == stack->callers.at[same]) same++;
    return same && same == stack->depth;
}

__attribute__((noinline)) void callers_capture(struct callers *callers) {
    static _Thread_local struct stack kept[KEPT_STACKS];
    static _Thread_local unsigned oldest;
    const void *frame = __builtin_frame_address(0);
    struct stack *stack = kept;
    while (stack < kept + KEPT_STACKS && !is_current(stack, frame)) stack++;
    if (stack == kept + KEPT_STACKS) {
        stack = &kept[oldest++ % KEPT_STACKS];
        *stack = (struct stack){.frame = frame};
        _Unwind_Backtrace(note_frame, stack);
    }
    *callers = stack->callers;
}
