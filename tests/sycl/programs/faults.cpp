// Planted faults of the other kinds. `faults NAME` runs one of them. A bare run of some may hang or crash.
#include "check.hpp"
#include <string>
struct Span { int *data; size_t size; int &operator[](size_t i) const {
    return data[i];
} };
static int after(const int *row, size_t i) {
    return row[i + 1]; // expect: out-of-bounds
}

int main(int argc, char **argv) {
    auto wanted = [&](std::string name) { return argc < 2 || name == argv[1]; };
    queue q{property::queue::in_order()};
    int *a = malloc_device<int>(N, q), *b = malloc_device<int>(N, q);
    q.fill(a, 1, N);
    const nd_range<1> all(N, L);

    if (wanted("pointer-in-a-struct"))
        q.parallel_for(N, [=, to = Span{b, N}](id<1> i) {
            to[to.size - i] = a[i]; // expect: out-of-bounds
        });
    if (wanted("in-a-helper")) q.parallel_for(N, [=](id<1> i) { b[i] = after(a, i); });
    if (wanted("odd-size"))
        q.parallel_for(N + 7, [=](id<1> i) {
            b[i] = 1; // expect: out-of-bounds
        });
    if (wanted("two-dimensions")) {
        buffer<int, 2> grid({32, 16});
        q.submit([&](handler &h) {
            accessor out(grid, h, write_only, no_init);
            h.parallel_for(range<2>(32, 16), [=](id<2> i) {
                out[i[0] + 1][i[1]] = 1; // expect: out-of-bounds
            });
        });
    }
    if (wanted("private-array"))
        q.parallel_for(N, [=](id<1> i) {
            int few[4];
            for (int k = 0; k < 4; k++) few[k] = a[(i + k) % N];
            b[i] = few[a[i] + 3]; // expect: out-of-bounds
        });
    if (wanted("atomic-past-the-end"))
        q.parallel_for(N, [=](id<1> i) {
            atomic_ref<int, memory_order::relaxed, memory_scope::device>(a[N + i % 2])++; // expect: out-of-bounds
        });
    if (wanted("atomic-and-plain"))
        q.parallel_for(all, [=](nd_item<1> it) {
            atomic_ref<int, memory_order::relaxed, memory_scope::device>(a[0])++; // expect: data-race
            b[it.get_global_id(0)] = a[0];                                        // expect: data-race
        });
    if (wanted("divergent-barrier"))
        q.parallel_for(all, [=](nd_item<1> it) {
            if (it.get_local_id(0) < 10)
                group_barrier(it.get_group()); // expect: barrier-divergence
            b[it.get_global_id(0)] = 1;
        });
    if (wanted("divergent-algorithm"))
        q.parallel_for(all, [=](nd_item<1> it) {
            int v = a[it.get_global_id(0)];
            if (it.get_local_id(0) % 2)
                v = reduce_over_group(it.get_group(), v, plus<>()); // expect: barrier-divergence
            b[it.get_global_id(0)] = v;
        });
    if (wanted("unwritten-usm"))
        q.parallel_for(N, [=](id<1> i) {
            a[i] = b[i] + 1; // expect: uninitialized-read
        });
    if (wanted("unwritten-local"))
        q.submit([&](handler &h) {
            local_accessor<int> tile(L, h);
            h.parallel_for(all, [=](nd_item<1> it) {
                size_t l = it.get_local_id(0);
                if (l < L / 2) tile[l] = 1;
                group_barrier(it.get_group());
                b[it.get_global_id(0)] = tile[L - 1 - l]; // expect: uninitialized-read
            });
        });
    if (wanted("hierarchical"))
        q.submit([&](handler &h) {
            h.parallel_for_work_group(range<1>(N / L), range<1>(L), [=](group<1> g) {
                g.parallel_for_work_item([&](h_item<1> it) {
                    b[it.get_local_id(0)] = it.get_global_id(0); // expect: data-race
                });
            });
        });
    q.wait();
}
