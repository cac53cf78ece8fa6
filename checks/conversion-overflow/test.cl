// Both limits are powers of two, which every float holds, and a difference is exact wherever it is small.
//: conversion_overflow
{
    $Float clsan_exact = $a
        $sign $b //? is_update
        ;
    if (clsan_grade($float_bits, $size) || clsan_exact - 0x1p${value_bits}f $too_high || clsan_exact
        + 0x1p${value_bits}f //? is_signed
        $too_low)
        clsan_report_operation(clsan, $site, 0, $float_bits, 0, 0);
}
