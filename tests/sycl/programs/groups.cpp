// Correct: reductions, group algorithms, sub-groups and atomics.
#include "check.hpp"
#include <numeric>
struct Pair { int low, high; };
struct Widen { Pair operator()(Pair a, Pair b) const { return {sycl::min(a.low, b.low), sycl::max(a.high, b.high)}; } };

int main() {
    queue q{property::queue::in_order()};
    int *a = malloc_shared<int>(N, q), *b = malloc_shared<int>(N, q), *r = malloc_shared<int>(16, q);
    float *f = malloc_shared<float>(N, q);
    double *d = malloc_shared<double>(2, q);
    Pair *pair = malloc_shared<Pair>(1, q);
    std::iota(a, a + N, 0);
    const nd_range<1> all(N, L);

    r[0] = 0, r[1] = -1;
    q.parallel_for(all, reduction(r, plus<>()), reduction(r + 1, maximum<>()), [=](nd_item<1> it, auto &sum, auto &most) {
        sum += a[it.get_global_id(0)];
        most.combine(a[it.get_global_id(0)]);
    }).wait();
    check("two_reductions", r[0] == N * (N - 1) / 2 && r[1] == N - 1);

    *pair = {1 << 30, 0};
    q.parallel_for(range<1>(N - 3), reduction(pair, Pair{1 << 30, 0}, Widen()), [=](id<1> i, auto &both) { both.combine({a[i], a[i]}); }).wait();
    check("own_reduction", pair->low == 0 && pair->high == N - 4);

    float total = 0;
    {
        buffer<float> result(&total, 1);
        q.submit([&](handler &h) {
            h.parallel_for(range<2>(32, 32), reduction(result, h, plus<>(), property::reduction::initialize_to_identity()),
                           [=](item<2> it, auto &sum) { sum += a[it.get_linear_id()] % 4; });
        });
    }
    check("buffer_reduction", total == 1536);

    std::fill(r, r + 16, 0);
    q.parallel_for(all, reduction(span<int, 4>(r, 4), plus<>()), [=](nd_item<1> it, auto &bins) { bins[a[it.get_global_id(0)] % 4] += 1; }).wait();
    check("span_reduction", r[3] == N / 4);

    d[0] = 1;
    q.parallel_for(nd_range<1>(L, L), reduction(d, multiplies<>()), [=](nd_item<1> it, auto &p) { p *= it.get_local_id(0) < 10 ? 2.0 : 1.0; }).wait();
    check("product", d[0] == 1024);

    q.parallel_for(all, [=](nd_item<1> it) {
        auto g = it.get_group();
        int v = a[it.get_global_id(0)];
        b[it.get_global_id(0)] = inclusive_scan_over_group(g, v, plus<>()) + group_broadcast(g, v, 3) + reduce_over_group(g, v, minimum<>()) +
                                 any_of_group(g, v == 5) + all_of_group(g, v > 0) + none_of_group(g, v == 70) +
                                 reduce_over_group(g, v, bit_xor<>()) + reduce_over_group(g, v > 3, logical_and<>()) +
                                 exclusive_scan_over_group(g, short(v), maximum<>()) + reduce_over_group(g, v % 7 ? 1 : 2, multiplies<>());
    }).wait();
    show("over_group", b, N);

    q.parallel_for(all, [=](nd_item<1> it) {
        auto g = it.get_group();
        const int *first = a + g.get_group_id(0) * L;
        joint_exclusive_scan(g, first, first + L, b + g.get_group_id(0) * L, 0, plus<>());
        int sum = joint_reduce(g, first, first + L, plus<>());
        bool any = joint_any_of(g, first, first + L, [](int v) { return v == 100; });
        if (g.leader()) r[g.get_group_id(0)] = sum + any;
    }).wait();
    show("joint", b, N), show("joint", r, 16);

    q.parallel_for(all, [=](nd_item<1> it) [[sycl::reqd_sub_group_size(8)]] {
        auto s = it.get_sub_group();
        int v = a[it.get_global_id(0)], lane = s.get_local_linear_id();
        Pair p = select_from_group(s, Pair{v, -v}, 2);
        int left = shift_group_left(s, v), right = shift_group_right(s, v);
        f[it.get_global_id(0)] = (lane < 7 ? left : 0) + (lane ? right : 0) + p.high + inclusive_scan_over_group(s, float(v), plus<>()) +
                                 group_broadcast(s, long(v)) + any_of_group(s, v % 9 == 0) + s.get_group_linear_id() +
                                 ext::oneapi::group_ballot(s, v % 3 == 0).count() + permute_group_by_xor(s, char(v), 2);
    }).wait();
    show("sub_groups", f, N);

    q.submit([&](handler &h) {
        local_accessor<int> tile(L, h);
        h.parallel_for(all, [=](nd_item<1> it) {
            auto s = it.get_sub_group();
            size_t l = it.get_local_id(0);
            tile[l] = a[it.get_global_id(0)];
            group_barrier(s);
            b[it.get_global_id(0)] = tile[l ^ 1];
        });
    }).wait();
    check("sub_group_barrier", b[4] == 5);

    std::fill(r, r + 16, 0);
    d[0] = 0, f[0] = 1e9;
    q.submit([&](handler &h) {
        local_accessor<unsigned> bins(16, h);
        h.parallel_for(all, [=](nd_item<1> it) {
            size_t l = it.get_local_id(0);
            if (l < 16) bins[l] = 0;
            group_barrier(it.get_group());
            atomic_ref<unsigned, memory_order::relaxed, memory_scope::work_group, access::address_space::local_space>(bins[a[it.get_global_id(0)] % 16]).fetch_add(1);
            group_barrier(it.get_group());
            if (l < 16) atomic_ref<int, memory_order::acq_rel, memory_scope::device>(r[l]) += bins[l];
            atomic_ref<double, memory_order::relaxed, memory_scope::device>(d[0]) += 0.5;
            atomic_ref<float, memory_order::relaxed, memory_scope::device>(f[0]).fetch_min(l + 2.f);
        });
    }).wait();
    check("histogram", r[7] == N / 16 && d[0] == N / 2 && f[0] == 2);

    r[0] = 0;
    q.parallel_for(N, [=](id<1> i) {
        atomic_ref<int, memory_order::seq_cst, memory_scope::system> most(r[0]);
        for (int seen = most.load(); seen < a[i] && !most.compare_exchange_weak(seen, a[i]);) continue;
    }).wait();
    check("swap_loop", r[0] == N - 1);

    q.parallel_for(all, [=](nd_item<1> it) {
        auto &tile = *ext::oneapi::group_local_memory<int[L]>(it.get_group());
        tile[it.get_local_id(0)] += a[it.get_global_id(0)];
        group_barrier(it.get_group());
        b[it.get_global_id(0)] = tile[L - 1 - it.get_local_id(0)];
    }).wait();
    check("group_local_memory", b[0] == L - 1);

    {
        buffer<int> in(a, range<1>(N));
        q.submit([&](handler &h) {
            accessor from(in, h, read_only);
            local_accessor<int> tile(L, h);
            h.parallel_for(all, [=](nd_item<1> it) {
                it.async_work_group_copy(tile.get_multi_ptr<access::decorated::yes>(), from.get_multi_ptr<access::decorated::yes>() + it.get_group(0) * L, L).wait();
                b[it.get_global_id(0)] = tile[L - 1 - it.get_local_id(0)];
            });
        });
        q.submit([&](handler &h) {
            accessor from(in, h, read_only);
            h.parallel_for_work_group(range<2>(4, 4), range<2>(8, 8), [=](group<2> g) {
                int base = g.get_group_linear_id() * L;
                private_memory<int, 2> own(g);
                g.parallel_for_work_item([&](h_item<2> it) { own(it) = from[base + it.get_local().get_linear_id()]; });
                g.parallel_for_work_item([&](h_item<2> it) { f[base + it.get_local().get_linear_id()] = own(it) + 1; });
            });
        });
    }
    check("copy_and_hierarchy", b[0] == L - 1 && f[100] == 101);
    return failures;
}
