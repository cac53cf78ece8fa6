//: integer_overflow
if (clsan_overflows('$sign', $a, $b, $size)) clsan_report_operation(clsan, $site, 0, (long)$a, (long)$b, 0);
