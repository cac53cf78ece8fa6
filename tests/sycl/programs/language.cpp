// Correct: C++ and SYCL's types in kernels, the device libraries, and a build in steps.
#include "check.hpp"
#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <complex>
#include <cstring>
#include <numeric>
struct Taps { int count; float weights[3]; };
constexpr specialization_id<Taps> taps(Taps{1, {1, 0, 0}});
constexpr specialization_id<bool> doubles(false);
struct Particle { double mass; char kind; float3 place; };
struct View { const int *begin, *end; int *out; int table[4]; };
struct Node { Node *next; int value; };
static constexpr int primes[] = {2, 3, 5, 7, 11};
class in_steps;

int main() {
    queue q{property::queue::in_order()};
    int *a = malloc_shared<int>(N, q), *b = malloc_shared<int>(N, q);
    float *f = malloc_shared<float>(N, q);
    std::iota(a, a + N, 0);

    q.parallel_for(1000, [=](id<1> i) { b[i] = primes[i % 5] * std::min(a[i], 500) + std::max<int>(i, 3); }).wait();
    show("odd_size", b, 1000);

    View view{a, a + N, b, {3, 1, 4, 1}};
    q.parallel_for(N, [=](id<1> i) {
        int sum = view.table[i % 4];
        for (const int *at = view.begin + i; at < view.end; at += 100) sum += *at;
        view.out[i] = sum + view.end[-1];
    }).wait();
    show("view", b, N);

    Node *nodes = malloc_shared<Node>(8, q);
    for (int i = 0; i < 8; i++) nodes[i] = {i < 7 ? nodes + i + 1 : nullptr, i};
    q.single_task([=] { b[0] = 0; for (Node *n = nodes; n; n = n->next) b[0] += n->value; }).wait();
    check("list", b[0] == 28);

    Particle *one = malloc_device<Particle>(N, q), *two = malloc_device<Particle>(N, q);
    q.parallel_for(N, [=](id<1> i) { Particle p; p.mass = i; p.kind = 'a'; p.place = float3(i, 1, 2); one[i] = p; });
    q.parallel_for(N, [=](id<1> i) { two[i] = one[N - 1 - i]; });
    q.parallel_for(N, [=](id<1> i) { Particle p = two[i]; f[i] = p.mass + p.kind + dot(p.place, p.place); }).wait();
    show("structs", f, N);

    q.parallel_for(N / 4, [=](id<1> i) {
        int4 v;
        v.load(i, address_space_cast<access::address_space::global_space, access::decorated::no>(a));
        float4 w = v.convert<float>().swizzle<3, 2, 1, 0>() * 0.5f;
        w.y() = select(1.f, 2.f, v.x() > 100);
        reinterpret_cast<float4 *>(f)[i] = fmax(w, float4(3)) + (v > 8).convert<float>();
    }).wait();
    show("vectors", f, N);

    q.parallel_for(N, [=](id<1> i) {
        std::array<int, 6> window;
        for (int k = 0; k < 6; k++) window[k] = a[(i * 7 + k * 131) % N];
        for (int k = 1; k < 6; k++)
            for (int j = k; j > 0 && window[j] < window[j - 1]; j--) std::swap(window[j], window[j - 1]);
        char bytes[8] = {};
        std::memcpy(bytes, &window[2], i % 4 + 1);
        assert(window[0] <= window[5]);
        b[i] = window[3] + bytes[0] + popcount(a[i]) + clz(a[i]) + sycl::abs(a[i] - 500) + mul_hi(a[i] << 20, -99999);
    }).wait();
    show("private_arrays", b, N);

    q.parallel_for(N, [=](id<1> i) {
        std::complex<float> z(a[i] % 8, 2);
        int exponent;
        float fraction = std::frexp(float(a[i]), &exponent);
        f[i] = std::round((z * z / std::complex<float>(0, 1)).real() + std::abs(z)) + fraction + exponent + half(a[i] % 16) * half(0.5f) +
               float(ext::oneapi::bfloat16(float(a[i])));
    }).wait();
    show("device_libraries", f, N);

    q.parallel_for(N, [=](id<1> i) {
        float x = a[i] * 0.37f + 0.1f;
        f[i] = x * x * 1.3f + x / 7.f - sycl::sqrt(x) * sycl::exp(-x / 100) + sycl::sin(x) / (x + 1);
    }).wait();
    show("rounding", f, N);

    std::vector<int> cube(8 * 8 * 16, 1);
    {
        buffer<int, 3> whole(cube.data(), {8, 8, 16});
        q.submit([&](handler &h) {
            accessor inner(whole, h, range<3>(6, 6, 14), id<3>(1, 1, 1));
            h.parallel_for(inner.get_range(), [=](item<3> it) { inner[it] += it.get_linear_id(); });
        });
        q.submit([&](handler &h) { h.fill(accessor(whole, h, range<3>(1, 2, 3), id<3>(7, 0, 0), write_only), 9); });
    }
    show("ranged_accessor", cube.data(), cube.size());

    auto source = get_kernel_bundle<bundle_state::input>(q.get_context(), {get_kernel_id<in_steps>()});
    for (int count : {2, 3}) {
        source.set_specialization_constant<taps>({count, {0.25f, 0.5f, 4}});
        source.set_specialization_constant<doubles>(count == 3);
        auto linked = link(compile(source));
        q.submit([&](handler &h) {
            h.use_kernel_bundle(linked);
            h.parallel_for<in_steps>(range<1>(N - 2), [=](item<1> i, kernel_handler k) {
                Taps t = k.get_specialization_constant<taps>();
                float sum = 0;
                for (int j = 0; j < t.count; j++) sum += t.weights[j] * a[i + j];
                f[i] = k.get_specialization_constant<doubles>() ? 2 * sum : sum;
            });
        }).wait();
        check("in_steps", f[4] == (count == 2 ? 3.5f : 55));
    }

    q.single_task([=] { ext::oneapi::experimental::printf("printed %d %s\n", a[7], "text"); }).wait();
    q.submit([&](handler &h) {
        stream out(1024, 256, h);
        h.single_task([=] { out << "streamed " << a[9] << ' ' << 1.5f << endl; });
    }).wait();
    return failures;
}
