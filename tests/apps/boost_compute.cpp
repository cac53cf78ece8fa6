// Runs a chain of Boost.Compute's algorithms, and the same chain on the host.
#include <boost/compute/algorithm.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

namespace compute = boost::compute;

int main() {
    std::vector<int> expected(5000), got(expected.size());
    for (size_t i = 0; i < expected.size(); i++) expected[i] = int(i * 7919 % 1009);
    compute::vector<int> numbers(expected.begin(), expected.end());

    compute::transform(numbers.begin(), numbers.end(), numbers.begin(), compute::lambda::_1 % 100);
    compute::sort(numbers.begin(), numbers.end());
    int sum = 0;
    compute::reduce(numbers.begin(), numbers.end(), &sum);
    compute::inclusive_scan(numbers.begin(), numbers.end(), numbers.begin());
    compute::copy(numbers.begin(), numbers.end(), got.begin());

    for (int &number : expected) number %= 100;
    std::sort(expected.begin(), expected.end());
    std::partial_sum(expected.begin(), expected.end(), expected.begin());
    if (got != expected || sum != expected.back()) return 1;
    std::puts("boost_compute ok: transform, sort, reduce, scan");
}
