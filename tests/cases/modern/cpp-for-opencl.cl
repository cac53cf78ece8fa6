// Templates, references, namespaces and member functions are checked like helpers and pointers.
//! driver intel
//! kernel k
//! options -cl-std=CLC++
//! global 8
//! local 8
//! arg buffer int 8 iota
//! arg buffer float 8 iota
//! arg buffer int 8 zero
namespace util {
constexpr int twice(int x) { return 2 * x; }
template <typename T, int Step> T next(global const T *p, int i) {
    return p[i + Step]; // expect: out-of-bounds
}
void add(int &to, const int &more);
}
enum class side { left, right };
struct pair { int x, y; };
template <typename T> class view {
  public:
    T *data;
    T &at(int i) const { return data[i]; }
    T last() const { return at(7); }
};
kernel void k(global int *in, global const float *f, global int *out) {
    const auto i = static_cast<int>(get_global_id(0));
    int sums[util::twice(1)] = {0, 0};
    pair a = {i, 1}, b;
    b = a;
    side sides[2] = {side::left, side::right};
    int &sum = sums[sides[i & 1] == side::right];
    util::add(sum, util::next<int, 0>(in, b.x) + (int)util::next<float, 1>(f, i));
    view<int> v = {in};
    sum += v.last();
    sum += v.at(i - 1); // expect: out-of-bounds
    out[i] = sum;
}
void util::add(int &to, const int &more) { to += more; }
