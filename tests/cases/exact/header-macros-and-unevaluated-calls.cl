// Correct. What clang's header defines is one word in the twin, and so is all that is never evaluated.
//! kernel k
//! global 8
//! arg buffer long 8 zero
//! arg buffer int 8 values=7,6,5,4,3,2,1,0
int twice(global const int *p) { return 2 * *p; }
float half_of(float x) { return x / 2; }
short only_measured(int x) { return x; }
#define apply(x) _Generic((x), float: half_of(x), default: twice(to + (int)(x)))
kernel void k(global long *out, global const int *to) {
    int i = get_global_id(0);
    global const int *p = i < 4 ? to + i : NULL;
    long sum = LONG_MIN + to[i] + as_uint(INT_MIN) + as_int(INFINITY) + (as_uint(NAN) > 0) + CHAR_MIN;
    sum += twice(to + i) + apply(to[1] + 0) + apply((float)to[i]) + sizeof only_measured(to[99]);
    __typeof__(only_measured(0)) narrow = 70000 + to[i];
    char text[] = "abcdefgh";
    int table[8] = {[3] = to[i], [5 ... 6] = 2}, alone = {to[0]};
    __extension__ sum += __builtin_choose_expr(sizeof(int) == 4, table[to[i]], to[99]);
    out[to[i]] = sum + narrow + text[to[i]] + alone + (p == NULL ? __func__[0] : *p);
}
