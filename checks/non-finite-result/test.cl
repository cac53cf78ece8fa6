// A program that tests for such a result means it, unless its options promise the compiler that there is none.
//: non_finite_result
if (CLSAN_PROMISES_FINITE || $expected != (1 << 1 | 1 << 2))
{
    uint clsan_made = clsan_grade($result_bits, $result_size); //? !stores_half
    uint clsan_made = $overflows_half;                         //? stores_half
    if (clsan_made && clsan_made > $worst && (CLSAN_PROMISES_FINITE || !($expected >> clsan_made & 1)))
        clsan_report_operation(clsan, $site, clsan_made, $bits0, $bits1, $bits2);
}

// The largest half is 65504, and the next would be 65536.
//: overflows_half
$a > 65504                  //? goes_up
$a < -65504                 //? goes_down
$a >= 65520 || $a <= -65520 //? !goes_up !goes_down
