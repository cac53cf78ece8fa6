// Checked loads, stores and updates. Each evaluates its operands once. With the site's switches off, what is left
// compiles to the plain access.

//: check
!$switches ? CLSAN_GO :
$switches >> CLSAN_CHECK_BITS ? clsan_inside_for_now(clsan, $target, $address, $size, $switches) : //? may_defer_report
$switches != CLSAN_CHECK_BOUNDS ? clsan_access(clsan, $target, $address, $description, $stored) :   //? !only_bounds
clsan_inside(clsan, $target, $address, $size, $site)

//: target
$object                                                                                        //? !looks_up
clsan_look_up(clsan, $object, $address, $size, $space, $reads, $may_be_foreign, $knows_strays) //? looks_up

//: address
${as_number}clsan_p$id + $skip

//: description
(clsan_site){$switches, $site, $race_code, $size, $alignment, 0
    | CLSAN_READS       //? reads
    | CLSAN_WRITES      //? writes
    | CLSAN_IS_ATOMIC   //? is_atomic
    | CLSAN_NEEDS_VALUE //? needs_value
    | CLSAN_HAS_HOLES   //? has_holes
    | CLSAN_MAY_FAIL    //? is_swap
    | CLSAN_HAS_SCOPE   //? has_scope
    | CLSAN_IS_NARROW   //? is_narrow_atomic
    | CLSAN_IS_FOLLOWED //? is_followed
    , $skip, $vector_size, (ulong)${mask}L}

//: types
typedef $whole clsan_loose$id __attribute__((aligned(1), may_alias)); //? may_be_loose
typedef $whole clsan_alias$id __attribute__((may_alias));             //? is_punned

//: pointer
($P)($place)  //? is_dereference
($P)&($place) //? !is_dereference
+ ($lane)     //? in_vector

//: before_fetch
$T clsan_z$id = $T_zero;
// A load that reports late needs no branch: where it strays, it reads something harmless instead. That must not be
// the plan, which is const and restrict: a compiler might then take the load for one of memory that never changes.
$T clsan_y$id = !($switches >> CLSAN_CHECK_BITS) ? clsan_z$id :           //? may_defer_report
    (*(clsan_ok$id ? clsan_p$id : ($P)clsan->reporter.results))$swizzles; //? may_defer_report

//: is_unaligned
($switches & CLSAN_CHECK_ALIGNMENT) && clsan_ok$id == CLSAN_GO_UNALIGNED

//: fetched
!clsan_ok$id ? clsan_z$id :
$switches >> CLSAN_CHECK_BITS ? clsan_y$id :         //? may_defer_report
$is_unaligned ? (*($Loose)clsan_p$id)$swizzles :     //? alignment
(*clsan_p$id)$swizzles

//: commit
if ($is_unaligned) (*($Loose)clsan_p$id)$swizzles = clsan_v$id; else //? alignment
if (clsan_ok$id) (*clsan_p$id)$swizzles = clsan_v$id;

//: load
({
    $types
    $P clsan_p$id = $pointer;
    $marks_read
    int clsan_ok$id =
    CLSAN_BOUNDS_APART && $switches == CLSAN_CHECK_BOUNDS ?                                        //? may_read_zeros
        (clsan_p$id = ($P)clsan_keep_inside(clsan, $target, (__global const void *)clsan_p$id,     //? may_read_zeros
                                            $address, $size, $site), CLSAN_GO) :                   //? may_read_zeros
    $check;
    $before_fetch
    $T clsan_v$id = $fetched;
    clsan_v$id;
})

// In the order that clang takes, for programs that depend on it.
//: store
({
    $types
    $P clsan_p$id = $pointer; //? place_first
    $T clsan_v$id = ($value);
    $P clsan_p$id = $pointer; //? !place_first
    $whole clsan_w$id = 0;                //? has_swizzles
    clsan_w$id$swizzles = clsan_v$id;     //? has_swizzles
    int clsan_ok$id = $check;
    $commit
    $marks_write
    clsan_v$id;
})

// What a plain store stores, unless the caller says otherwise.
//: stored
(const uchar *)&clsan_v$id         //? !has_swizzles
(const uchar *)&clsan_w$id + $skip //? has_swizzles

// The operator and its operand stay one expression, on a private copy of the lvalue. So the compiler converts, orders
// and fuses them as it did in the original.
//: update
({
    $types
    $P clsan_p$id;
    int clsan_ok$id;
    $T clsan_v$id;
    $T clsan_w$id =
    $sign$sign //? is_prefix
    (*({
        clsan_p$id = $pointer;
        $marks_read
        clsan_ok$id = $check;
        $before_fetch
        clsan_v$id = $fetched;
        clsan_k$id = clsan_v$id; //? is_kept
        &clsan_v$id;
    }))
    $sign$sign         //? is_postfix
    $sign= ($operand)  //? has_operand
    ;
    $commit
    $marks_write
    clsan_w$id;
})
