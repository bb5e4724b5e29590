/* Source shared with the host, whose compiler is the oracle. On the host a wrong value fails the
 * program. For the GPU the optimizer must prove each check, or it leaves a call that cannot link. */
#include <algorithm>
#include <array>
#include <assert.h>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <inttypes.h>
#include <limits>
#include <math.h>
#include <numeric>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#ifdef __CUDACC_RTC__
template <int Line> void is_wrong_at_line();
#define CHECK(...) ((__VA_ARGS__) ? (void)0 : is_wrong_at_line<__LINE__>())
#else
#define CHECK assert
#endif
#define TYPE(type, ...) static_assert(std::is_same_v<decltype(__VA_ARGS__), type>)

TYPE(float, std::sqrt(1.0f));
TYPE(double, std::sqrt(1));
TYPE(double, sqrt(1));
TYPE(float, std::sqrt(std::abs(-1.0f)));
TYPE(long, std::abs(1L));
TYPE(double, std::pow(1.0f, 2));
TYPE(float, std::pow(1.0f, 2.0f));
TYPE(double, pow(2, 3));
TYPE(double, std::fmax(1.0f, 2.0));
TYPE(double, std::atan2(1.0f, 2));
TYPE(double, std::copysign(1.0f, 2.0));
TYPE(double, std::fma(1.0f, 2.0f, 3));
TYPE(float, std::hypot(1.0f, 2.0f, 3.0f));
TYPE(long, std::lround(1));
TYPE(bool, std::isnan(1.0f));
TYPE(bool, std::signbit(1));
TYPE(size_t, std::strlen(""));
TYPE(float, INFINITY + NAN + HUGE_VALF);
TYPE(double, HUGE_VAL);
TYPE(float, std::abs(std::complex<float>()));
TYPE(std::complex<double>, std::pow(std::exp(std::complex<double>()), 2.0));

static_assert(INFINITY > FLT_MAX && HUGE_VAL > DBL_MAX && NAN != NAN);
static_assert(std::numeric_limits<float>::denorm_min() == FLT_TRUE_MIN);
static_assert(std::numeric_limits<int>::max() == INT_MAX);
static_assert(std::tuple_size_v<std::array<int, 3>> == 3);
static_assert(std::gcd(12, 18) == 6 && std::clamp(7, 1, 5) == 5 && std::max({1, 3, 2}) == 3);

struct fixed {};
template <> struct std::numeric_limits<fixed> {
    static constexpr int digits = 12;
};

namespace in_its_open_namespace {
using namespace std;
TYPE(float, sqrt(1.0f));
TYPE(double, sqrt(1) + fabs(1.0) + pow(1.0, 2) + isnan(1));
TYPE(complex<float>, sqrt(complex<float>()) * pow(complex<float>(), 2.0f));
TYPE(int &&, move(declval<int &>()));
}

static unsigned bits(float value)
{
    unsigned result;
    std::memcpy(&result, &value, sizeof result);
    return result;
}

static void check_numbers()
{
    CHECK(bits(NAN) == 0x7fc00000 && bits(-INFINITY) == 0xff800000);
    CHECK(std::fpclassify(FLT_TRUE_MIN) == FP_SUBNORMAL && std::fpclassify(-DBL_MIN) == FP_NORMAL);
    CHECK(std::fpclassify(-0.0) == FP_ZERO && std::fpclassify(-INFINITY) == FP_INFINITE);
    CHECK(std::fpclassify(NAN) == FP_NAN && std::fpclassify(DBL_TRUE_MIN) == FP_SUBNORMAL);
    CHECK(std::isnormal(1) && !std::isnormal(0.0f) && !std::isnormal(HUGE_VAL));
    CHECK(std::isgreater(2, 1.5f) && !std::isless(NAN, 1) && std::isunordered(1.0, NAN));
    CHECK(std::islessgreater(1, 2) && !std::islessgreater(NAN, 2) && std::islessequal(2, 2.0));
    CHECK(std::fmax(1.0f, 0.1 + 1) == 0.1 + 1 && std::fabs(-16777217) == 16777217);
    CHECK(std::div(-7, 2).quot == -3 && std::ldiv(-7, 2).rem == -1);
    CHECK(std::complex<float>(1, 2) + std::conj(std::complex<float>(1, 2)) == 2.0f);
}

/* The optimizer cannot see through these loops, so the host runs clkiln's functions. */
namespace text {
#ifndef __CUDACC_RTC__
#include "../../cl/standard/cstring"
#endif
static void check_text()
{
    char text[8] = "abcd";
    assert(strlen(text) == 4 && strchr(text, 'c') == text + 2 && !strchr(text, 'x'));
    assert(strcmp("ab", "abc") < 0 && strcmp("\xff", "a") > 0 && strncmp("abc", "abd", 2) == 0);
    assert(memcmp("\xff", "a", 1) > 0 && memcmp("ab", "ac", 1) == 0 && !memchr(text, 'd', 3));
    memmove(text + 1, text, 3);
    assert(text[1] == 'a' && text[3] == 'c');
    memmove(text, text + 1, 3);
    assert(text[0] == 'a' && text[2] == 'c');
    strncpy(text, "x", 3);
    assert(text[0] == 'x' && !text[2] && text[3] == 'c');
    strcat(strcpy(text, "p"), "q");
    assert(text[0] == 'p' && text[1] == 'q' && !text[2]);
    assert(strlen(PRId64) > 1 && strcmp(PRIx32, "x") == 0);
}
}

template <class... Less> constexpr int sorted(Less... less)
{
    std::array<int, 4> digits = {3, 1, 4, 2};
    std::sort(digits.begin(), digits.end(), less...);
    return digits[0] * 1000 + digits[1] * 100 + digits[2] * 10 + digits[3];
}
static_assert(sorted() == 1234 && sorted(std::greater<int>()) == 4321);

static void check_containers()
{
    std::array<int, 3> values = {3, 2, 1};
    CHECK(std::accumulate(std::begin(values), std::end(values), 0) == 6);
    auto [first, second] = std::make_tuple(std::get<1>(values), std::make_pair(4, 5));
    std::swap(first, second.first);
    CHECK(first == 4 && std::get<0>(second) == 2 && std::optional<int>().value_or(7) == 7);
}

#define NDEBUG
#include <cassert>
static void check_ndebug(int count = 0)
{
    assert(++count);
#undef NDEBUG
#include <cassert>
    CHECK(count == 0);
    assert(++count);
    CHECK(count == 1);
}

#ifdef __CUDACC_RTC__
extern "C" __global__ void check()
#else
int main()
#endif
{
    check_numbers();
    text::check_text();
    check_containers();
    check_ndebug();
}
