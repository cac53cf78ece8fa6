/* Scalars in a kernel's memory, named by the letters of a layout: c C s S i I l L for char to ulong, and h f d for half
 * to double. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* 0 for any other letter. */
size_t scalar_size(char letter);
bool scalar_is_real(char letter);
bool scalar_is_signed(char letter);
/* The scalar at `bytes`; a signed integer is extended to 64 bits. */
uint64_t scalar_bits(char letter, const unsigned char *bytes);
double scalar_real(char letter, uint64_t bits);
