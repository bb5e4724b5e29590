/* clkiln/opencl_as_cuda, in C++: the integer functions, and min, max and clamp. */

namespace __kiln::exact
{

template <class T> constexpr int bits() { return 8 * sizeof(T); }

template <class T> unsigned_like<T> abs_diff(T x, T y)
{
    using U = unsigned_like<T>;
    return U(x > y ? U(x) - U(y) : U(y) - U(x));
}
template <class T> unsigned_like<T> abs(T x) { return abs_diff(x, T(0)); }
template <class T> T hadd(T x, T y) { return T((x >> 1) + (y >> 1) + (x & y & 1)); }
template <class T> T rhadd(T x, T y) { return T((x >> 1) + (y >> 1) + ((x | y) & 1)); }

template <class T> T add_sat(T x, T y)
{
    if (y > 0)
        return x > greatest<T>() - y ? greatest<T>() : T(x + y);
    return x < least<T>() - y ? least<T>() : T(x + y);
}

template <class T> T sub_sat(T x, T y)
{
    if (y > 0)
        return x < least<T>() + y ? least<T>() : T(x - y);
    return x > greatest<T>() + y ? greatest<T>() : T(x - y);
}

template <class T> T clz(T x)
{
    if constexpr (bits<T>() == 64)
        return T(__clzll(x));
    else
        return T(__clz(unsigned_like<T>(x)) - (32 - bits<T>()));
}
template <class T> T popcount(T x) { return T(__popcll(unsigned_like<T>(x))); }

template <class T> T rotate(T x, T count)
{
    return T(__kiln_left(x, count) | __kiln_right(unsigned_like<T>(x), 0UL - count));
}

template <class T> T mul_hi(T x, T y)
{
    if constexpr (bits<T>() == 64)
        return is_signed<T>() ? T(__mul64hi(x, y)) : T(__umul64hi(x, y));
    else
        return T((unsigned long)x * (unsigned long)y >> bits<T>());
}
template <class T> T mad_hi(T x, T y, T z) { return T(unsigned_like<T>(mul_hi(x, y)) + z); }

} // namespace __kiln::exact

namespace __kiln_opencl
{

template <class T>
using if_narrow = typename when<(width<T>() == 1 && sizeof(T) < 4 && !is_same<T, bool>())>::type;

/* Parameter lists; with no T, the arguments that pass them on. */
#define __KILN_ONE(T) T x
#define __KILN_TWO(T) T x, T y
#define __KILN_THREE(T) T x, T y, T z

/* These depend on the width of their type. Where C makes `c ? a : b` an int, C++ keeps it a char
 * or short, so scalars of those types are refused. */
#define __KILN_FOR(T, name, parameters)                                                            \
    template <class Late = T> auto name(parameters(T)) { return exact::name<Late>(parameters()); }
#define __KILN_BY_WIDTH(name, parameters)                                                          \
    template <class T, class = if_narrow<T>> void name(parameters(T)) = delete;                    \
    __KILN_FOR(int, name, parameters)                                                              \
    __KILN_FOR(uint, name, parameters)                                                             \
    __KILN_FOR(long, name, parameters)                                                             \
    __KILN_FOR(ulong, name, parameters)                                                            \
    __KILN_ON_VECTORS(name, exact::name(x...))

__KILN_BY_WIDTH(abs, __KILN_ONE)
__KILN_BY_WIDTH(clz, __KILN_ONE)
__KILN_BY_WIDTH(popcount, __KILN_ONE)
__KILN_BY_WIDTH(abs_diff, __KILN_TWO)
__KILN_BY_WIDTH(add_sat, __KILN_TWO)
__KILN_BY_WIDTH(sub_sat, __KILN_TWO)
__KILN_BY_WIDTH(hadd, __KILN_TWO)
__KILN_BY_WIDTH(rhadd, __KILN_TWO)
__KILN_BY_WIDTH(rotate, __KILN_TWO)
__KILN_BY_WIDTH(mul_hi, __KILN_TWO)
__KILN_BY_WIDTH(mad_hi, __KILN_THREE)

/* A result is defined only for operands of 24 bits, and then it is the plain product. */
#define __KILN_24_BITS(T)                                                                          \
    inline T mul24(T x, T y) { return T(uint(x) * uint(y)); }                                      \
    inline T mad24(T x, T y, T z) { return T(uint(x) * uint(y) + uint(z)); }
__KILN_24_BITS(int)
__KILN_24_BITS(uint)
__KILN_ON_VECTORS(mul24, mul24(x...))
__KILN_ON_VECTORS(mad24, mad24(x...))

/* One overload for each type, as in OpenCL C, so that mixed arguments choose the same one. */
#define __KILN_ORDER(T, smaller, larger)                                                           \
    inline T min(T x, T y) { return smaller; }                                                     \
    inline T max(T x, T y) { return larger; }                                                      \
    inline T clamp(T x, T low, T high) { return min(max(x, low), high); }
#define __KILN_INTEGER_ORDER(T) __KILN_ORDER(T, y < x ? y : x, x < y ? y : x)
__KILN_EACH_INTEGER(__KILN_INTEGER_ORDER)
__KILN_ORDER(float, ::fminf(x, y), ::fmaxf(x, y))
__KILN_ORDER(double, ::fmin(x, y), ::fmax(x, y))
__KILN_ON_HALVES(min)
__KILN_ON_HALVES(max)
__KILN_ON_HALVES(clamp)
__KILN_ON_VECTORS(min, min(x...))
__KILN_ON_VECTORS(max, max(x...))
__KILN_ON_VECTORS(clamp, clamp(x...))

} // namespace __kiln_opencl
