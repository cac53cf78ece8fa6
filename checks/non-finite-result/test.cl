// A program that tests for such a result means it, unless its options promise the compiler that there is none.
//: non_finite_result
if (CLSAN_PROMISES_FINITE) //? is_expected
{
    uint clsan_made = clsan_grade($result_bits, $result_size);
    if (clsan_made && clsan_made > $worst) clsan_report_operation(clsan, $site, clsan_made, $bits0, $bits1, $bits2);
}
