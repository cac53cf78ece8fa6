// What goes around the application's statements.

//: unless_runaway
if (clsan_gives_up(clsan)) break; else

// The `else` takes the semicolon that follows in the source.
//: pinned
if (1)         //? lacks_semicolon
{
    CLSAN_PIN; //? is_jump
    $statement;
    CLSAN_PIN; //? !is_jump
}
else (void)0   //? lacks_semicolon

//: local_variable
CLSAN_LOCAL_VARIABLE($name)

//: followed
(*($operand))

//: address_of
(&($operand))
