// Eigen's tensors on their SYCL device, against the same expressions on the host. Prints "ok" for each.
#define EIGEN_USE_SYCL
#include <sycl/sycl.hpp>

// Eigen 5.0.1 was written for an older SYCL. Its packets and its convolution do not compile with DPC++ 2025.
#define EIGEN_DONT_VECTORIZE_SYCL
#define EIGEN_CXX11_TENSOR_TENSOR_CONVOLUTION_SYCL_H
#define constxpr constexpr
#define is_host is_accelerator
#include <unsupported/Eigen/CXX11/Tensor>

#include <cstdio>
#include <cstdlib>

using Eigen::Index;
using Matrix = Eigen::Tensor<float, 2>;
template <class T, int Rank> using Map = Eigen::TensorMap<Eigen::Tensor<T, Rank>>;
static int failures;

template <class T, int Rank> static Map<T, Rank> like(const Eigen::SyclDevice &device, const Eigen::Tensor<T, Rank> &host) {
    return {static_cast<T *>(device.allocate(host.size() * sizeof(T))), host.dimensions()};
}

template <class T, int Rank> static Map<T, Rank> sent(const Eigen::SyclDevice &device, const Eigen::Tensor<T, Rank> &host) {
    Map<T, Rank> map = like(device, host);
    device.memcpyHostToDevice(map.data(), host.data(), host.size() * sizeof(T));
    return map;
}

int main(int argc, char **argv) {
    const Index n = argc > 1 ? std::atoi(argv[1]) : 200, rounds = argc > 2 ? std::atoi(argv[2]) : 1;
    Eigen::QueueInterface queue(sycl::device{sycl::default_selector_v});
    Eigen::SyclDevice device(&queue);
    Matrix a(n, n + 7), b(n, n + 7), window(3, 3);
    for (Index i = 0; i < a.size(); i++) a.data()[i] = i * 37 % 101 / 16.f, b.data()[i] = i * 53 % 89 / 32.f + 1;
    window.setConstant(0.25f);
    auto on_a = sent(device, a), on_b = sent(device, b), on_window = sent(device, window);

    auto compare = [&](const char *name, auto expression) {
        using Traits = Eigen::internal::traits<decltype(expression(a, b, window))>;
        using T = std::remove_const_t<typename Traits::Scalar>;
        Eigen::Tensor<T, Traits::NumDimensions> right = expression(a, b, window), found(right.dimensions());
        auto result = like(device, right);
        for (Index i = 0; i < rounds; i++) result.device(device) = expression(on_a, on_b, on_window);
        device.memcpyDeviceToHost(found.data(), result.data(), right.size() * sizeof(T));
        device.synchronize();
        device.deallocate(result.data());
        bool good = true;
        for (Index i = 0; i < right.size(); i++)
            good &= std::abs(double(found.data()[i]) - right.data()[i]) <= 2e-3 * (1 + std::abs(double(right.data()[i])));
        std::printf("%s %s\n", good ? "ok" : "WRONG", name);
        failures += !good;
    };
#define COMPARE(name, ...) compare(name, [&](auto &x, auto &y, auto &w) { return __VA_ARGS__; })
    using One = Eigen::array<Index, 1>;
    using Two = Eigen::array<Index, 2>;
    using Pairs = Eigen::array<Eigen::IndexPair<Index>, 1>;
    COMPARE("arithmetic", x * y + x / y - 3.f);
    COMPARE("functions", (x.sqrt() + y.log()).tanh() + (-x).exp().cwiseMax(y.sigmoid()));
    COMPARE("select", (x > y).select(x, y.square()));
    COMPARE("cast", (x * 16.f).template cast<int>());
    COMPARE("sum", x.sum());
    COMPARE("sum of columns", x.sum(One{0}));
    COMPARE("largest of rows", y.maximum(One{1}));
    COMPARE("mean of rows", y.mean(One{1}));
    COMPARE("sums", x.cumsum(0));
    COMPARE("product", x.contract(y, Pairs{{{1, 1}}}));
    COMPARE("product by columns", x.contract(y, Pairs{{{0, 0}}}));
    COMPARE("product with a vector", x.contract(y.chip(0, 0), Pairs{{{1, 0}}}));
    COMPARE("transpose", x.shuffle(Two{1, 0}));
    COMPARE("slice", x.slice(Two{3, 5}, Two{n - 9, n - 8}));
    COMPARE("stride", x.stride(Two{3, 2}));
    COMPARE("broadcast", w.broadcast(Two{n / 3, n / 2}));
    COMPARE("pad", x.pad(Eigen::array<std::pair<Index, Index>, 2>{{{1, 2}, {3, 0}}}));
    COMPARE("reverse", x.reverse(Eigen::array<bool, 2>{true, false}));
    COMPARE("concatenate", x.concatenate(y, 1));
    COMPARE("patches", x.extract_patches(Two{2, 2}));
    return failures;
}
