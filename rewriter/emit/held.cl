// A value that something is done with as soon as it has been evaluated. With the switches off, it is only copied.

//: held
({
    $T clsan_c$id = //? has_value
    ($value);
    $checks
    clsan_c$id; //? has_value
    (void)0;    //? !has_value
})

//: component_precondition
if ($switches && !clsan_meets_precondition(clsan, $site,
    clsan_c$id != (long)clsan_c$id ? LONG_MAX : //? is_wide
    clsan_c$id$component, ${least}L, ${most}L, $excludes))
    clsan_c$id$component = $replacement //? excludes
    ;
