// Correct: the default queue, which keeps no order, with buffers, events and host tasks; and common kernels on it.
#include "check.hpp"
#include <numeric>
#include <optional>
#include <tuple>
struct Body { float4 place; float mass; bool is_fixed; };
struct Scale { accessor<float, 1> data; float by; void operator()(id<1> i) const { data[i] *= by; } };
template <class T> static std::optional<T> positive(T v) { return v > 0 ? std::optional<T>(v) : std::nullopt; }

int main() {
    queue q;
    std::vector<int> host(N);
    std::iota(host.begin(), host.end(), 0);
    int *a = malloc_device<int>(N, q), *b = malloc_device<int>(N, q), *pinned = malloc_host<int>(N, q);
    event copied = q.memcpy(a, host.data(), N * sizeof(int)), cleared = q.memset(b, 0, N * sizeof(int));
    event added = q.parallel_for(range<1>(N), {copied, cleared}, [=](id<1> i) {
        auto [low, high] = std::make_tuple(a[i] % 7, a[i] / 7);
        b[i] += positive(low - 3).value_or(high);
    });
    event back = q.copy(b, pinned, N, added);
    q.submit([&](handler &h) { h.depends_on(back); h.host_task([=] { pinned[0] += 1; }); }).wait();
    show("events", pinned, N);

    buffer<float> x(N), y(N);
    q.submit([&](handler &h) { accessor out(x, h, write_only, no_init); h.parallel_for(N, [=](id<1> i) { out[i] = i; }); });
    for (int step = 0; step < 4; step++, std::swap(x, y))
        q.submit([&](handler &h) {
            accessor in(x, h, read_only);
            accessor out(y, h, write_only, no_init);
            h.parallel_for(N, [=](id<1> i) { out[i] = (in[i ? i - 1 : i] + in[i] + in[i < N - 1 ? i + 1 : i]) / 4; });
        });
    buffer<float> lower(x, 0, N / 2), upper(x, N / 2, N / 2);
    q.submit([&](handler &h) { h.parallel_for(range<1>(N / 2), Scale{accessor(lower, h), 2}); });
    q.submit([&](handler &h) { h.parallel_for(range<1>(N / 2), Scale{accessor(upper, h), 4}); });
    show("stencil", &host_accessor(x, read_only)[0], N);

    buffer<Body> bodies(N);
    q.submit([&](handler &h) {
        accessor out(bodies, h, write_only, no_init);
        h.parallel_for(N, [=](id<1> i) { Body body; body.place = float4(i % 16); body.mass = 1; body.is_fixed = i % 2; out[i] = body; });
    });
    q.submit([&](handler &h) {
        accessor in(bodies, h, read_only);
        accessor out(y, h, write_only, no_init);
        local_accessor<Body> tile(L, h);
        h.parallel_for(nd_range<1>(N, L), [=](nd_item<1> it) {
            Body own = in[it.get_global_id(0)];
            float pull = 0;
            for (size_t first = 0; first < N; first += L) {
                tile[it.get_local_id(0)] = in[first + it.get_local_id(0)];
                it.barrier();
                for (size_t k = 0; k < L; k++)
                    if (!tile[k].is_fixed) pull += tile[k].mass * (tile[k].place - own.place).x();
                it.barrier();
            }
            out[it.get_global_id(0)] = pull;
        });
    });
    show("bodies", &host_accessor(y, read_only)[0], N);

    q.submit([&](handler &h) {
        local_accessor<int> sums(L, h), keys(L, h);
        h.parallel_for(nd_range<1>(N, L), [=](nd_item<1> it) {
            auto s = it.get_sub_group();
            size_t l = it.get_local_id(0);
            int v = a[it.get_global_id(0)] * 37 % 101, part = reduce_over_group(s, v, plus<>()), total = 0;
            if (s.leader()) sums[s.get_group_linear_id()] = part;
            keys[l] = v;
            for (size_t k = 2; k <= L; k *= 2)
                for (size_t j = k / 2; j; j /= 2) {
                    group_barrier(it.get_group());
                    if (size_t other = l ^ j; other > l && (keys[l] > keys[other]) == !(l & k)) std::swap(keys[l], keys[other]);
                }
            group_barrier(it.get_group());
            if (s.get_group_linear_id() == 0) {
                for (size_t i = s.get_local_linear_id(); i < s.get_group_linear_range(); i += s.get_local_linear_range()) total += sums[i];
                total = reduce_over_group(s, total, plus<>());
            }
            pinned[it.get_global_id(0)] = keys[l] + (l ? 0 : total);
        });
    }).wait();
    show("sort_and_sum", pinned, N);

    q.submit([&](handler &h) {
        local_accessor<int> changed(1, h), levels(L, h);
        h.parallel_for(nd_range<1>(N, L), [=](nd_item<1> it) {
            auto g = it.get_group();
            int l = it.get_local_id(0);
            levels[l] = a[it.get_global_id(0)] % 9;
            for (bool more = true; more;) {
                group_barrier(g);
                int next = sycl::max(levels[l], levels[(l + 1) % L]);
                next = sycl::max(next, shift_group_left(it.get_sub_group(), next, 0));
                more = any_of_group(g, next != levels[l]);
                group_barrier(g);
                levels[l] = next;
            }
            pinned[it.get_global_id(0)] = levels[l];
        });
    }).wait();
    check("until_nothing_changes", pinned[0] == 8);
    for (int *each : {a, b, pinned}) free(each, q);
    return failures;
}
