// The form of a kernel that survives divergent barriers. A barrier becomes a jump to the one real barrier at the
// kernel's end, and a label to come back to; a function with barriers is printed in place, ahead of the statement that
// calls it. So all work-items meet, wherever they stand, and each then goes on as it would have.

//: machine
CLSAN_OPEN_MACHINE;
$body
clsan_done$inlining: CLSAN_CLOSE_MACHINE($resumptions);

// The real barrier reaches only the work-group, so a wider scope gets fences of its own.
//: suspend
clsan_flags = ($flags);
__auto_type clsan_scope$suspend_point = ($scope);                                     //? has_scope
atomic_work_item_fence(clsan_flags, memory_order_release, clsan_scope$suspend_point); //? has_scope
clsan_given = clsan_flags;
clsan_flags |= CLSAN_NARROW_BARRIER; //? is_narrow
$arrive
atomic_work_item_fence(clsan_flags, memory_order_acquire, clsan_scope$suspend_point); //? has_scope

//: arrive
clsan_trail = $trail;
clsan_place = $suspend_point;
goto clsan_all_arrive;
clsan_resume_at$suspend_point:;

// Before a copy, a wait or a collective, whose arguments have been evaluated ahead. It orders nothing.
//: meet
clsan_given = 0;
$arguments
$arrive

//: agreed_argument
clsan_given = clsan_mix(clsan_given, $as_number($value));

//: end_copies
clsan_end_copies(clsan, ($count), ($events), $site);

//: inlined
$T clsan_result$inlining;                    //? has_result
clsan_object clsan_result${inlining}_object; //? is_pointer
{
    $arguments
    {
        $contraction
        $parameters
        $body
    }
    clsan_done$inlining:;
}

//: inlined_argument
$T clsan_in$id = ($value);           //? !is_alias
clsan_object clsan_o$id = $object;   //? has_provenance

// Each round begins by way of the machine's switch, since a loop that is also entered in its middle breaks some
// compilers. The step comes at the head of every round but the first, where `continue` leads to it.
//: machine_loop
{
    $init
    bool clsan_again$id = false;
    uint $trail = clsan_mix($outer_trail, 1);
    clsan_resume_at$suspend_point:
    for (;; ({ clsan_again$id = true; $trail++; clsan_place = $suspend_point; goto clsan_resume; (void)0; })) {
        if (clsan_again$id) { $step }        //? has_step
        if (clsan_again$id)                  //? tests_last
        { $test_ahead if (!($test)) break; } //? has_test
        { $body }
    }
}

// A function that is printed in place twice must not have the same labels. A jump back makes a loop, and so goes by way
// of the switch too, unless it is inside a loop with no barrier.
//: machine_label
$rounds
clsan_resume_at$suspend_point: //? suspend_point
clsan_label${inlining}_$label:

//: machine_goto
do {
    $rounds
    goto clsan_label${inlining}_$label;              //? !suspend_point
    clsan_place = $suspend_point; goto clsan_resume; //? suspend_point
} while (0)

//: machine_branch
{
    $test_ahead
    $keyword ($test) { $yes }
    else { $no } //? has_else
}

//: early
$T $name;                      //? has_result
clsan_object ${name}_object;   //? is_pointer

//: set_early
$ahead
($value);                  //? !has_result
$name = ($value);          //? has_result !is_truth
$name = !!($value);        //? is_truth
${name}_object = $object;  //? is_pointer
