// Planted faults that an optimiser may remove, so this is built only at -O0. `values NAME` runs one of them.
#include "check.hpp"
#include <string>
struct Record { int few[4]; int after; };

int main(int, char **argv) {
    auto wanted = [&](std::string name) { return name == argv[1]; };
    queue q{property::queue::in_order()};
    int *a = malloc_device<int>(N, q), *b = malloc_device<int>(N, q);
    q.fill(a, 1, N);

    if (wanted("scalar"))
        q.parallel_for(N, [=](id<1> i) {
            int sum;
            for (int k = 0; k < 4; k++) sum += a[(i + k) % N];
            b[i] = sum; // expect: uninitialized-use
        });
    if (wanted("array"))
        q.parallel_for(N, [=](id<1> i) {
            int few[4];
            for (int k = 0; k < 3; k++) few[k] = k;
            b[i] = few[a[i] + 2]; // expect: uninitialized-use
        });
    if (wanted("member"))
        q.parallel_for(N / 8, [=](id<1> i) {
            b[i] = reinterpret_cast<Record *>(a)[i].few[a[i] + 3]; // expect: array-bounds
        });
    if (wanted("sub-group"))
        q.parallel_for(nd_range<1>(N, L), [=](nd_item<1> it) {
            int v = a[it.get_global_id(0)];
            if (it.get_local_id(0) % 2)
                v = reduce_over_group(it.get_sub_group(), v, plus<>()); // expect: barrier-divergence
            b[it.get_global_id(0)] = v;
        });
    q.wait();
}
