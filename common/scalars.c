#include "common/scalars.h"

#include <math.h>
#include <string.h>

size_t scalar_size(char letter) {
    static const unsigned char sizes[256] = {['c'] = 1, ['C'] = 1, ['s'] = 2, ['S'] = 2, ['i'] = 4, ['I'] = 4,
                                             ['l'] = 8, ['L'] = 8, ['h'] = 2, ['f'] = 4, ['d'] = 8};
    return sizes[(unsigned char)letter];
}

bool scalar_is_real(char letter) { return letter == 'h' || letter == 'f' || letter == 'd'; }
bool scalar_is_signed(char letter) { return letter == 'c' || letter == 's' || letter == 'i' || letter == 'l'; }

uint64_t scalar_bits(char letter, const unsigned char *bytes) {
    size_t size = scalar_size(letter);
    uint64_t bits = scalar_is_signed(letter) && bytes[size - 1] & 0x80 ? UINT64_MAX : 0;
    memcpy(&bits, bytes, size);
    return bits;
}

static double from_half(uint64_t bits) {
    int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31) size = fraction ? NAN : INFINITY;
    return bits & 0x8000 ? -size : size;
}

double scalar_real(char letter, uint64_t bits) {
    union {
        uint64_t bits;
        float single;
        double twice;
    } value = {bits};
    return letter == 'h' ? from_half(bits) : letter == 'f' ? value.single : value.twice;
}
