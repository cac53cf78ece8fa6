// Carries provenance through the twin. A tracked variable has a provenance variable clsan_o<id>; a value whose object is only
// known once it has been evaluated has a temporary clsan_t<id>.

//: argument_object
clsan_shared(clsan, $as_number$name, 0, $object, $space, $cell_log2, $lane_cell_log2, CLSAN_MAP${kernel}_$object)

//: shared_object
clsan_shared(clsan, $as_number&$name, $size, $object, $space, $cell_log2, $lane_cell_log2, 0)

//: own_object
clsan_with_marks(                                              //? has_marks
clsan_variable($as_number&$name, $size, $object)               //? !is_temporary
clsan_variable($as_number($Pointer)clsan_h$id, $size, $object) //? is_temporary
, clsan_vm$id)                                                 //? has_marks

//: image_object
clsan_image(clsan, $object)

// A pointer that nothing has set leads nowhere.
//: provenance_variable
clsan_object $name = clsan_null();

//: noted_before
($name = $object, ($T)($value)) //? !is_null
($name = $object, ($T)0)        //? is_null

//: noted_after
({
    $T clsan_n$id = ($value);
    $name = $object;
    clsan_n$id;
})

//: noted_choice
(($test) ? $yes : $no)

//: noted_result
({
    $T clsan_u$id = ($value);
    clsan_t$id = clsan->returned;                          //? is_call
    clsan_t$id = clsan_unknown(${as_number}clsan_u$id, ${keepers}U); //? !is_call
    clsan_u$id;
})

// A pointer that is moved where it lies comes from the object that its old value leads to.
//: stored_pointer
clsan_note_stored(clsan, ${keepers}U, $is_shared,
    $object, ${as_number}clsan_c$id);                                                              //? !is_moved
    clsan_unknown(${as_number}clsan_c$id, ${keepers}U), $as_number(clsan_c$id $forth 1));          //? is_moved is_postfix
    clsan_unknown($as_number(clsan_c$id $back $step_taken), ${keepers}U), ${as_number}clsan_c$id); //? is_moved !is_postfix

//: step_taken
clsan_k$step //? has_step
1            //? !has_step

// A literal lives as long as the block around it, so this is no statement expression. A value that is no literal is
// made one. Compilers differ on the address space of a literal, so its address is held as a number.
//: temporary
(*($Pointer)(
    clsan_h$id = (size_t)&($value),                              //? !has_room is_literal
    clsan_h$id = (size_t)($T[]){($value)},                       //? !has_room !is_literal
    clsan_room$id = ($value), clsan_h$id = (size_t)&clsan_room$id, //? has_room
    $know,                                 //? is_looked_up
    clsan_h$id
))

// In C++ a literal does not last, so the function has a variable for it.
//: holder
size_t clsan_h$id = 0;
$T clsan_room$id; //? has_room
