// A loop that is made with goto counts how often a work-item has passed its label since it came in, which it may have
// done in the middle. $loop is the id of the label.

//: round_counter
uint clsan_rounds$loop = 0;

// Goes before the label, which stays one statement with it.
//: first_round
if (!(clsan_rounds$loop = 1)) {} else

//: enter_rounds
clsan_rounds$loop = $is_at_head;

//: next_round
clsan_rounds$loop++;

//: trail_with_rounds
clsan_mix($trail, clsan_rounds$loop)
