// Each line converts a float that does not fit, or the last one that does.
kernel void edges(global const float *v, global int *out) {
    float one = v[0], trunc = 0;
    out[0] = 2147483648.0f * one; // expect: conversion-overflow
    out[1] = -2147483648.0f * one;
    out[2] = (uchar)(255.9f * one);
    out[3] = convert_uchar_rte(255.9f * one); // expect: conversion-overflow
    out[4] = (uint)(-0.9f * one);
    out[5] = (uint)-one; // expect: conversion-overflow
    out[6] = convert_short4((float4)(1, 2, 40000, 4) * one).z; // expect: conversion-overflow
    out[7] = convert_int_sat(1e30f * one) ^ convert_uchar_rtn(255.9f * one) ^ convert_char_rte(trunc - 128.5f * one);
    out[7] = convert_uchar_rtp(255.1f * one); // expect: conversion-overflow
    out[7] = convert_uchar_rtn(-0.1f * one); // expect: conversion-overflow
    out[8] += 1e10f * one; // expect: conversion-overflow
    out[9] = (one - one) / (one - one); // expect: conversion-overflow
    out[10] = (bool)(1e30f * one) + as_int(1e30f * one);
}
//! kernel edges
//! clsan --check=conversion-overflow
//! global 1
//! arg buffer float 1 values=1
//! arg buffer int 11 zero
