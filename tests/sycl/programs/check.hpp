// What the correct programs share. Each prints "ok" for each kernel, and exits with the number that were wrong.
#pragma once
#include <sycl/sycl.hpp>
#include <cstdio>
using namespace sycl;
constexpr size_t N = 1024, L = 64;
inline int failures;
inline void check(const char *name, bool good) { std::printf("%s %s\n", good ? "ok" : "WRONG", name); failures += !good; }
// Prints a hash of the bytes, so that a run under clsan can be held to a bare one, bit for bit.
template <class T> void show(const char *name, const T *data, size_t count) {
    unsigned long hash = 0;
    for (size_t i = 0; i < count * sizeof(T); i++) hash = hash * 1000003 + reinterpret_cast<const unsigned char *>(data)[i];
    std::printf("%s %lx\n", name, hash);
}
