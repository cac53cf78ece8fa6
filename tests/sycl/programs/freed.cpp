// A kernel uses USM after it was freed. `freed NAME` runs one way to it.
#include "check.hpp"
#include <string>
struct Span { int *data; size_t size; };

int main(int, char **argv) {
    auto wanted = [&](std::string name) { return name == argv[1]; };
    queue q{property::queue::in_order()};
    int *gone = malloc_shared<int>(N, q), *large = malloc_device<int>(N * N * 16, q);
    Span span{gone, N};
    free(gone, q);
    free(large, q);
    try {
        if (wanted("argument"))
            q.parallel_for(N, [=](id<1> i) {
                gone[i] = 1; // expect: use-after-release
            });
        if (wanted("struct"))
            q.parallel_for(N, [=](id<1> i) {
                span.data[i] = 1; // expect: use-after-release
            });
        if (wanted("large"))
            q.parallel_for(N, [=](id<1> i) {
                large[i] = 1; // expect: use-after-release
            });
        q.wait();
    } catch (const sycl::exception &) {
        std::puts("refused");
    }
}
