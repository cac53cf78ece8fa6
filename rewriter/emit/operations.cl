// What the test of an operation needs: each operand, in clsan_k<id>. The tests themselves are in checks/.

//: kept_variable
$T clsan_k$id;

//: keep
clsan_k$id = clsan_c$id;

//: kept_component
(($T)($constant))          //? is_constant
(($T)clsan_k$id$component) //? !is_constant

//: held_component
clsan_c$id$component

//: remade
($first * $last) //? is_product
(-$last)         //? is_negation
$last            //? !is_product !is_negation

//: worse
clsan_worse($worst, clsan_grade($bits, $size))

// The tests of an operation, after those that its operands have left to it.
//: chain
$tests

// One look at the last result of a chain of operations on floats clears them all. A compiler that was promised finite
// values need not pass any other on. A vector's components are looked at 64 bits at a time, where it divides so.
//: unless_finite
{
    $Bits clsan_carries = $carries;                       //? !is_vector
    $Bits$lanes clsan_carries = $carries;                 //? is_vector !words
    ulong$words clsan_carries = as_ulong$words($carries); //? words
    if (__builtin_expect(CLSAN_PROMISES_FINITE || ((0 $each_part) & CLSAN_SIGNS($size)), 0)) { $tests }
}

// Only an exponent of all ones carries into the sign.
//: carries
(as_$Bits(clsan_c$id)       //? !is_vector
(as_$Bits$lanes(clsan_c$id) //? is_vector
    & ($Bits)CLSAN_EXPONENT($size)) + ($Bits)(CLSAN_EXPONENT($size) & -CLSAN_EXPONENT($size))

//: part_of_carries
| clsan_carries$component

//: tested
if ($switches) { $test }

// The bits of a float of any width, moved to the top of a ulong.
//: float_bits
((ulong)as_ushort((half)$value) << 48) //? is_half
((ulong)as_uint((float)$value) << 32)  //? is_float
as_ulong((double)$value)               //? !is_half !is_float
