// Calls and returns. A helper gets the context as its first parameter, and its pointers' objects in the context, so
// that a call needs no memory of its own.

//: call
({ $before   //? passes
&            //? gives_reference
$name($given)
; })         //? passes

//: argument_ahead
$T clsan_g$id = ($value);

//: path
clsan_note_call(clsan, $place, $call);

//: pass_object
clsan->passed[$place] = $object;

//: take_object
clsan_object clsan_o$id = clsan->passed[$place]; //? is_passed
clsan_object clsan_o$id = clsan_nameless();      //? !is_passed

//: return
do {
    ($value);                       //? has_value !has_result
    $T clsan_result = ($value);     //? has_result
    clsan->returned = $object;      //? is_pointer
    clsan_end(clsan);               //? is_entry
    CLSAN_PIN;                      //? synchronises
    return clsan_result;            //? has_result !is_reference
    return *clsan_result;           //? is_reference
    return;                         //? !has_result
} while (0)

//: inlined_return
do {
    ($value);                                 //? has_value !has_result
    clsan_result$inlining = ($value);         //? has_result
    clsan_result${inlining}_object = $object; //? is_pointer
    goto clsan_done$inlining;
} while (0)
