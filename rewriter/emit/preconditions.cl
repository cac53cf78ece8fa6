// An operand that has preconditions. With their switches off, it is only copied.

//: precondition
({
    $T clsan_c$id = ($value);
    $checks
    clsan_c$id;
})

//: component_precondition
if ($switches && !clsan_meets_precondition(clsan, $site, clsan_c$id$component, ${least}L, ${most}L, $excludes))
    clsan_c$id$component = $replacement //? excludes
    ;
