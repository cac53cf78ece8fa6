// A kernel, in both of its forms. Its local variables must stay in its outermost block, so the body's own braces go.

//: kernel
#if !CLSAN_STATE_MACHINE$kernel
$prototypes
$opening
    $body
    clsan_end(clsan);
    CLSAN_PIN; //? synchronises
}
#endif

//: state_machine_kernel
#if CLSAN_STATE_MACHINE$kernel
$prototypes
$opening
    $machine_body
}
#endif

//: opening
CLSAN_KERNEL_ATTRIBUTES $head
    , //? has_parameters
    CLSAN_HIDDEN_BUFFERS(CLSAN_BUFFER_PARAMETER) uint clsan_tag CLSAN_MAPS$kernel CLSAN_SLOT_PARAMETER
$tail {
    $pragmas
    CLSAN_DECLARE_CONTEXT;
    clsan_start(clsan, clsan_plan, clsan_results, clsan_shadow, clsan_scratch, clsan_tag, CLSAN_SLOT_ARGUMENT);
    $objects

// Only a kernel can have local variables, so it lends the room to those that it calls.
//: lend
__local uchar clsan_lent$place[$size] __attribute__((aligned($alignment)));
clsan->borrowed[$place] = CLSAN_LOCAL_VARIABLE(clsan_lent$place);
