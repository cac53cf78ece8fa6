// Expressions for the marks of values. $marks is such an expression already, and $size counts bytes.

//: marks_named
clsan_$prefix$id

//: marks_as
(($Marks)($marks))

//: marks_in_each_byte
clsan_in_each_byte($marks)

// One mark for all the parts of a value.
//: any_marks
clsan_all_marks($marks, $size)                                                    //? is_aggregate
({ $Marks clsan_all = $marks; clsan_all_marks((clsan_marks)&clsan_all, $lanes); }) //? is_vector
clsan_in_any_byte($marks)                                                         //? has_bytes
$marks                                                                            //? !is_aggregate !is_vector !has_bytes

//: either_marks
($marks | $other)

//: masked_marks
($marks & $other)

//: marks_of_bytes_kept
clsan_bytes_not_zero((ulong)${mask}L)

//: marks_of_lanes
($marks).$lanes

//: marks_of_member
($marks + $offset)

//: sign_extended_marks
clsan_sign_extended($marks, $size)

//: shifted_marks
clsan_shifted_marks($marks, clsan_sm$count, $size, $is_left, $is_signed) //? !rotates
clsan_rotated_marks($marks, clsan_sm$count, $size)                       //? rotates

//: marks_of_half
((ulong)$marks << $bits)

// Each component of a cross product comes from the other two.
//: crossed_marks
(($marks).yzx | ($marks).zxy)                   //? !has_four
(uchar4)(($marks).yzx | ($marks).zxy, (uchar)0) //? has_four

//: shuffled_marks
$name($marks,
    $other, //? has_two
    clsan_sm$selector)

//: picked_marks
(($yes & $picks) | ($no & ~$picks))

//: one_mark
(uchar)$marks

// From the marks of a value's bytes: those of an integer, and those of one component.
//: marks_of_integer
clsan_bytes_of($bytes, $size)

//: marks_of_component
clsan_all_marks($bytes + $lane * $size, $size)
