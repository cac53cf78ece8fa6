// Both limits are powers of two, which every float holds exactly.
//: conversion_overflow
{
    $Float clsan_exact = $a
        $sign $b //? is_update
        ;
    $Float clsan_rounded = $round(clsan_exact);
    if (clsan_grade($float_bits, $size) || clsan_rounded >= 0x1p${value_bits}f ||
        clsan_rounded < -0x1p${value_bits}f //? is_signed
        clsan_rounded < 0.0f                //? !is_signed
    ) clsan_report_operation(clsan, $site, 0, $float_bits, 0, 0);
}
