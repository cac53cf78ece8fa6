// A program that tests for such a result means it, unless its options promise the compiler that there is none.
//: non_finite_result
if (CLSAN_PROMISES_FINITE || $expected != (1 << 1 | 1 << 2))
{
    uint clsan_made = clsan_grade($result_bits, $result_size);
    if (clsan_made && clsan_made > $worst && (CLSAN_PROMISES_FINITE || !($expected >> clsan_made & 1)))
        clsan_report_operation(clsan, $site, clsan_made, $bits0, $bits1, $bits2);
}
