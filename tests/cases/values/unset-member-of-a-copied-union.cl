// A copy keeps which members of a union are set. The whole may be stored with only its small member set.
typedef struct { int kind; union { char letter; int2 pair; }; } token;
kernel void tokens(global token *all, global int *out) {
    token own, copy;
    own.kind = own.letter = 7;
    copy = own;
    all[0] = copy;
    out[0] = copy.letter;
    out[1] = copy.pair.y; // expect: uninitialized-use
}
//! kernel tokens
//! global 1
//! arg buffer int 4 zero
//! arg buffer int 2 zero
