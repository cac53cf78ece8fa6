// Keeps the marks of unset values up to date. marks.h names the variables.

//: marks_variable
$Marks $name = 0;                                       //? !has_bytes
uchar $name[$size] __attribute__((aligned(4))) = {0};   //? has_bytes

// Gives a value's marks to $to, each for $width bytes.
//: spread
{ $Marks clsan_spread_marks = $marks; clsan_spread($to, (clsan_marks)&clsan_spread_marks, $count, $width); } //? !is_aggregate
clsan_spread($to, $marks, $count, 1);                                                                       //? is_aggregate

//: set_marks
$to = $marks;

//: use_marks
clsan_use(clsan, $site, $marks);  //? !is_lost
clsan_lose(clsan, $site, $marks); //? is_lost

// An image keeps only the channels that it has, and no image has a fourth coordinate.
//: marks_for_image
clsan_in_channels($marks, $image.flags >> CLSAN_FLAG_BITS) //? is_colour
clsan_in_channels($marks, 8)                               //? !is_colour

//: note_unset
clsan_note_unset(clsan, $marks);

// A zero lets nothing through, unless it is unset itself.
//: absorb
clsan_sm$id = clsan_c$id || $marks ? ~0UL : 0;                   //? !is_vector !masks_bytes
clsan_sm$id = clsan_bytes_not_zero((ulong)clsan_c$id | $marks); //? !is_vector masks_bytes
clsan_sm$id = convert_$Marks(clsan_c$id != ($T)0) | convert_$Marks($marks != ($Marks)0); //? is_vector

// A vector selects by the top bit of each component.
//: select
clsan_sm$id = clsan_c$id ? 255 : 0;                           //? !is_vector
clsan_sm$id = convert_$Marks(clsan_c$id >> $top_bit != ($T)0); //? is_vector !shuffles
clsan_sm$id = convert_$Marks(clsan_c$id);                     //? shuffles

//: shift_count
clsan_sm$id = (uchar)clsan_c$id;

//: hand
clsan->handed[$place] = $to;

//: take_result
clsan_marks clsan_result_marks = clsan->handed[0];

//: take_marks
clsan_spread((clsan_marks)&clsan_vm$id, clsan->handed[$place], $count, $width);

//: start_marks
clsan_fill((clsan_marks)&clsan_vm$id, sizeof clsan_vm$id, $switches ? $mark : 0);

//: start_result
clsan_fill(clsan_result_marks, $count, $switches ? $mark : 0);

// The variable gets a value too, as a compiler may drop all that depends on one that has none, and so the report.
//: start_value
clsan_fill((clsan_marks)&$name, sizeof($name), 0);

//: start_by_initialiser
= ({ $start_marks ($T)0; })

//: first_part
${as_number}clsan_p$id
+ $skip //? !has_swizzles

//: parts
(clsan_parts){$first_part,
    (clsan_marks)&clsan_lanes, //? has_swizzles
    0,                         //? !has_swizzles
    $count, $width, $parts_in_lane}

//: lanes
$Lanes clsan_lanes = ((uchar$whole_count)($whole_lanes))$swizzles; //? has_swizzles

// Only what the site can reach is printed, since all of it is inlined.
//: read_marks
{
    $lanes
    uchar clsan_found[$count];                          //? is_used
    clsan_marks clsan_to = clsan_found;                 //? is_used
    clsan_marks clsan_to = (clsan_marks)&clsan_nm$node; //? !is_used
    clsan_read_own_words($target, $first_part, $words, $width == 1, clsan_to); //? words
    clsan_read_own_marks($target, $parts, clsan_to);                           //? may_be_own !words
    clsan_fill(clsan_to, $count, 0);                                           //? !may_be_own
    if ($switches & CLSAN_CHECK_WRITTEN)                                                            //? may_be_shared
        clsan_read_marks(clsan, $target, $description, $parts, $is_aggregate, $mark, clsan_to);     //? may_be_shared
    clsan_use(clsan, $site, clsan_all_marks(clsan_found, $count)); //? is_used
}

//: write_marks
if (clsan_ok$id) {
    $lanes
    $Marks clsan_written = $marks;                        //? has_marks !is_aggregate
    clsan_marks clsan_from = (clsan_marks)&clsan_written; //? has_marks !is_aggregate
    clsan_marks clsan_from = $marks;                      //? has_marks is_aggregate
    clsan_marks clsan_from = 0;                           //? !has_marks
    clsan_write_own_words($target, $first_part, $words, $width == 1, clsan_from);         //? words
    clsan_write_own_marks($target, $parts, clsan_from);                                   //? may_be_own !words
    clsan_write_marks(clsan, $target, $description, $parts, $is_aggregate, clsan_from);   //? has_marks may_lack_marks
}

//: exchange_marks
if ($guard) { uchar clsan_exchanged = (uchar)$name((uint)$marks $others); clsan_nm$call = $exchanged; }
