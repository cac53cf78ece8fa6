// What the test of an operation needs: each operand, in clsan_k<id>. The tests themselves are in checks/.

//: kept_variable
$T clsan_k$id;

//: keep
clsan_k$id = clsan_c$id;

//: tested
if ($switches) { $test }

// The bits of a float of any width, moved to the top of a ulong.
//: float_bits
((ulong)as_ushort((half)$value) << 48) //? is_half
((ulong)as_uint((float)$value) << 32)  //? is_float
as_ulong((double)$value)               //? !is_half !is_float
