// Built-ins that touch memory or order it. Their arguments are evaluated once, into clsan_g<id>, and the call is made
// only if its check lets it. $id is that of the pointer that is checked, and $call that of the call.

//: argument
$T clsan_g$id = ($T)($value); //? !is_enum
// The types of the driver's own enums are not clang's.
__auto_type clsan_g$id = ($value); //? is_enum

//: pointer_check
$Pointer clsan_p$id = clsan_g$id
    + $offset * $stride //? has_offset
    ;
$marks_read
int clsan_ok$id = $check;

//: guarded_call
$T clsan_v$call = $T_zero;                //? has_result
if ($guard) clsan_v$call = $name($given); //? has_result
if ($guard) $name($given);                //? !has_result

//: result
clsan_v$call; //? has_result
(void)0;      //? !has_result

// No device has a misaligned atomic, and a misaligned vector access ends the launch on some.
//: guard
clsan_ok$id == CLSAN_GO

//: vector_load
({
    $arguments
    $pointer_check
    $guarded_call
    if ($is_unaligned) {                                                                  //? alignment
        ulong16 clsan_bytes;                                                              //? alignment
        for (uint clsan_at = 0; clsan_at < $size; clsan_at++)                             //? alignment
            ((uchar *)&clsan_bytes)[clsan_at] = (($Byte *)clsan_p$id)[clsan_at];          //? alignment
        clsan_v$call = $name(0, (const $Element *)&clsan_bytes);                          //? alignment
    }                                                                                     //? alignment
    $result
})

//: vector_store
({
    $arguments
    $Data clsan_w$call = $data;                                                           //? !is_half
    ushort16 clsan_w$call = 0;                                                            //? is_half
    if ($switches & CLSAN_CHECK_RACES) $name($data, 0, (half *)&clsan_w$call);            //? is_half
    $pointer_check
    $guarded_call
    if ($is_unaligned) {                                                                  //? alignment
        ulong16 clsan_bytes;                                                              //? alignment
        $name($data, 0, ($Element *)&clsan_bytes);                                        //? alignment
        for (uint clsan_at = 0; clsan_at < $size; clsan_at++)                             //? alignment
            (($Byte *)clsan_p$id)[clsan_at] = ((uchar *)&clsan_bytes)[clsan_at];          //? alignment
    }                                                                                     //? alignment
    $marks_write
    $result
})

//: second_result
({
    $arguments
    $Element clsan_w$call;
    $T clsan_v$call = $name($given_but_last, &clsan_w$call);
    $pointer_check
    if ($guard) *clsan_g$id = clsan_w$call;
    $marks_write
    $result
})

//: atomic
({
    $arguments
    $Data clsan_w$call = $data; //? is_plain
    $pointer_check
    $expected_check //? checks_expected
    uint clsan_class$call = CLSAN_RELEASE_ACQUIRE ? clsan_class(clsan, $target, $address, $is_narrow) : 0;
    clsan_release_fence(clsan, $both_spaces, $is_narrow); //? releases
    clsan_before_atomic(clsan, clsan_class$call);           //? writes !is_plain
    $guarded_call
    if ($guard && $has_stored) clsan_note_swap(clsan, $target, $address, $description); //? is_swap
    $marks_write
    clsan_after_atomic(clsan, clsan_class$call);            //? reads
    clsan_acquire(clsan, $both_spaces, $is_narrow);       //? acquires
    $result
})

//: has_stored
clsan_v$call           //? tells_success
clsan_v$call == $data  //? !tells_success

//: both_spaces
CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE

//: barrier
({
    $arguments
    clsan_pool(clsan, false);
    $name($flags | CLSAN_BARRIER_FLAGS $scope);
    clsan_leave_barrier(clsan, $flags | $is_narrow * CLSAN_NARROW_BARRIER, $site);
    $result
})

//: sub_group_barrier
({
    $arguments
    $count_sub_group //? counts
    $name($flags | CLSAN_BARRIER_FLAGS $scope);
    clsan_pass_sub_group_barrier(clsan, $flags);
    $result
})

//: fence
({
    $arguments
    $name($given);
    clsan_release_fence(clsan, $flags, $is_narrow); //? releases
    clsan_acquire(clsan, $flags, $is_narrow);       //? acquires
    $result
})

//: copy
({
    $arguments
    event_t clsan_v$call = clsan_open_event(clsan, $event, $meeting);
    $open_source
    $open_target
    for (ulong clsan_at = clsan->local_id; clsan_at < $count; clsan_at += clsan->local_count) {
        $Element clsan_element = $Element_zero;
        $reach_source clsan_element = *clsan_p$source;
        $reach_target *clsan_p$id = clsan_element;
    }
    $result
})

//: open_copy
$Pointer clsan_p$id = clsan_g$id;
ulong clsan_s$id = $stride;
clsan_site clsan_d$id = $description;
clsan_object clsan_b$id = $target;
ulong clsan_i$id = clsan_start_copy(clsan, clsan_b$id, $address, clsan_s$id, $count, &clsan_d$id, clsan_v$call);

//: reach_element
clsan_p$id = clsan_g$id + clsan_at * clsan_s$id;
if (clsan_access_as(clsan, clsan_b$id, $address, clsan_d$id,
    (const uchar *)&clsan_element, //? writes
    0,                             //? !writes
    clsan_i$id) == CLSAN_GO)

//: wait
clsan_wait(clsan, ($count), ($events), $site)

// In the state machine, a collective that only some work-items have come to is left out, as it might never return.
//: collective
({
    $arguments
    $count_sub_group //? counts
    $guarded_call
    $exchange_marks //? exchanges
    $result
})

// Those that are not here add nothing.
//: count_sub_group
if ($switches && sub_group_reduce_add(1U) != get_sub_group_size())
    clsan_report_variant(clsan->reporter, CLSAN_FAULT_DIVERGENCE, $site, CLSAN_NOT_JOINED, 0);

//: image
({
    $arguments
    ${Scalar}4 clsan_c$call = 0;
    clsan_c$call$lanes = $coordinates$given_lanes;
    bool clsan_ok$call = !$switches ||
        !($sampler.flags & CLSAN_SAMPLER_UNBOUNDED) || //? has_sampler
        clsan_in_image(clsan, $image,
            clsan_pixel($image, $sampler, clsan_c$call), //? is_scaled
            clsan_c$call,                                //? !is_scaled
            $site);
    $Colour clsan_w$call[4] = {$colour}; //? writes
    if (clsan_ok$call && ($switches & CLSAN_CHECK_RACES))                     //? race_code
        clsan_visit_pixel(clsan, $image, clsan_c$call, $description, $stored); //? race_code
    $guarded_call
    $result
})
